"""Makes built-in Python functions of generated code. They cost a fraction of a call by ctypes, and can return objects.

The code calls only functions of CPython's stable ABI, by the addresses that ctypes finds, and never looks inside an
object. So it is the same for every version and system, and needs no headers.
"""

import ctypes
from collections.abc import Callable, Sequence
from ctypes import c_char_p, c_int, c_void_p, py_object
from typing import Any

from gamedef.native import Unavailable
from gamedef.native.codegen.builder import NULL, Builder, Module, Val, number
from gamedef.native.jit import Compiled

METH_FASTCALL = 0x80


class _MethodDef(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("function", c_void_p), ("flags", c_int), ("doc", c_char_p)]


def _address(name: str) -> int:
    try:
        return ctypes.cast(getattr(ctypes.pythonapi, name), c_void_p).value or 0
    except AttributeError:
        raise Unavailable(f"this Python does not export {name}") from None


def constant_pointer(address: int) -> Val:
    return Val("ptr", f"inttoptr (i64 {address} to ptr)")


def call_python(b: Builder, type: str, name: str, *arguments: Val) -> Val:
    """Calls a function of Python's C interface."""
    return b.call(type, constant_pointer(_address(name)).text, *arguments)


class BuiltinWriter:
    """Writes a built-in function. It holds the GIL, and trusts its caller to give the right arguments."""

    NONE = constant_pointer(id(None))

    def __init__(self, module: Module, name: str) -> None:
        self.b = Builder(module, f"ptr @{name}(ptr %bound, ptr %arguments, i64 %count) nounwind")
        self.raised = self.b.label()  # where to jump with an exception set

    def argument(self, index: int) -> Val:
        return self.b.load("ptr", self.b.at(Val("ptr", "%arguments"), index, 8))

    def bound(self, index: int) -> Val:
        """One of the values that the function is bound to."""
        return self.item(Val("ptr", "%bound"), number(index))

    def item(self, items: Val, index: Val) -> Val:
        """A borrowed reference to an item of a tuple."""
        return call_python(self.b, "ptr", "PyTuple_GetItem", items, index)

    def integer(self, value: Val) -> Val:
        return call_python(self.b, "i64", "PyLong_AsLongLong", value)

    def contents(self, data: Val) -> Val:
        """The address of the bytes in a `bytes`."""
        return self.checked("PyBytes_AsString", data)

    def length(self, data: Val) -> Val:
        return call_python(self.b, "i64", "PyBytes_Size", data)

    def new_integer(self, value: Val) -> Val:
        return self.checked("PyLong_FromLongLong", value)

    def new_bytes(self, source: Val, length: Val) -> Val:
        """With a null source, the caller fills them in."""
        return self.checked("PyBytes_FromStringAndSize", source, length)

    def new_tuple(self, items: Sequence[Val]) -> Val:
        """Takes over the references to the items."""
        made = self.checked("PyTuple_New", number(len(items)))
        for at, item in enumerate(items):
            call_python(self.b, "i32", "PyTuple_SetItem", made, number(at), item)
        return made

    def call(self, function: Val, *arguments: Val) -> Val:
        """Takes over the references to the arguments. Gives a new reference, or null if the function raised."""
        packed = self.new_tuple(arguments)
        result = call_python(self.b, "ptr", "PyObject_CallObject", function, packed)
        self.release(packed)
        return result

    def retain(self, value: Val) -> Val:
        call_python(self.b, "void", "Py_IncRef", value)
        return value

    def release(self, value: Val) -> None:
        call_python(self.b, "void", "Py_DecRef", value)

    def checked(self, name: str, *arguments: Val) -> Val:
        """Calls a function that gives null when it raises."""
        result = call_python(self.b, "ptr", name, *arguments)
        self.b.jump_unless(self.b.compare("ne", result, NULL), self.raised, likely=True)
        return result


def builtin_maker(code: Compiled, name: str) -> Callable[..., Any]:
    """Gives a function that binds a compiled built-in to some values. The code is never freed, so compile it once."""
    definition = _MethodDef(name.encode(), code.address(name), METH_FASTCALL, None)
    # Python reads the definition even as it frees a function, which may be late in its own exit.
    ctypes.PYFUNCTYPE(None, py_object)(_address("Py_IncRef"))((code, definition))
    new_function = ctypes.PYFUNCTYPE(py_object, c_void_p, py_object, c_void_p)(_address("PyCFunction_NewEx"))
    return lambda *values: new_function(ctypes.addressof(definition), values, None)
