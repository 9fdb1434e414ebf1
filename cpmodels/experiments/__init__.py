"""What experiments on either puzzle share: is a user's model right, and how fast is it?"""
