"""Teaching numba an operation by writing its machine instructions."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model


class RegisterType(types.Type):  # type: ignore[misc]
    """A numba type that is one value of an LLVM type, and so can live in registers."""

    def __init__(self, llvm_type: Any) -> None:
        super().__init__(str(llvm_type))
        self.llvm_type = llvm_type


register_model(RegisterType)(lambda manager, it: models.PrimitiveModel(manager, it, it.llvm_type))


def compile_as(function: Callable[..., Any], signature: Any, emit: Callable[..., Any]) -> None:
    """Where a kernel calls `function` with this signature, let `emit` write the instructions.

    `emit` gets an IR builder and the arguments. An array comes as the address of its first item.
    """

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        arguments = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, values, strict=True)
        ]
        return emit(builder, *arguments) or context.get_dummy_value()

    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, _keywords: Any) -> Any:
            return signature if tuple(map(types.unliteral, arguments)) == signature.args else None

    infer_global(function)(Typing)
    lower_builtin(function, *signature.args)(generate)
