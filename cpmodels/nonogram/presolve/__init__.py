"""The stages that save CP-SAT work once line logic is stuck. Only the engine calls them."""
