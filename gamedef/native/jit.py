"""Turns LLVM text into machine code for this computer."""

import ctypes
import sys
import weakref
from dataclasses import dataclass
from functools import cache
from typing import Any

from gamedef.native import Unavailable

try:
    import llvmlite.binding as llvm
except (ImportError, OSError) as error:
    raise Unavailable(f"llvmlite cannot be loaded ({error})") from error

_SLOW_PDEP = ("znver1", "znver2", "bdver4")  # these CPUs run `pdep` in microcode
_PASSES = {
    0: ("sroa", "simplify_cfg"),
    1: ("sroa", "simplify_cfg", "sccp", "instruction_combine", "jump_threading", "aggressive_dce", "simplify_cfg"),
}


@dataclass(frozen=True)
class Cpu:
    name: str = ""  # `Cpu()` is the baseline of the host's architecture
    features: str = ""

    @property
    def has_fast_pdep(self) -> bool:
        return "+bmi2" in self.features.split(",") and self.name not in _SLOW_PDEP

    @property
    def has_avx2(self) -> bool:
        return "+avx2" in self.features.split(",")


@cache
def host() -> Cpu:
    if sys.byteorder != "little" or ctypes.sizeof(ctypes.c_void_p) != 8:
        raise Unavailable("it needs a 64-bit little-endian computer")
    try:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        llvm.check_jit_execution()
    except (RuntimeError, OSError) as error:
        raise Unavailable(str(error)) from error
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return Cpu(llvm.get_host_cpu_name(), features)


class Compiled:
    """Machine code. Its addresses are valid for as long as this object lives."""

    def __init__(self, engine: Any, context: Any) -> None:
        self._engine = engine
        # Left to the cycle collector, the context could be freed before the module that lives in it.
        weakref.finalize(self, _close, engine, context).atexit = False

    def address(self, name: str) -> int:
        return int(self._engine.get_function_address(name))

    def function(self, name: str, *parameters: Any) -> Any:
        """A callable for a function that returns an int64. It releases the GIL while it runs."""
        return ctypes.CFUNCTYPE(ctypes.c_int64, *parameters)(self.address(name))


def _close(engine: Any, context: Any) -> None:
    engine.close()
    context.close()


def _free(manager: Any) -> None:
    """llvmlite's `close` leaks a pass manager: its bases are in the wrong order, so an empty `_dispose` is found."""
    for base in type(manager).__mro__:
        if base.__name__ == "NewPassManager" and hasattr(base, "_dispose"):
            base._dispose(manager)  # noqa: SLF001 (llvmlite has no public way to free it)
            manager.detach()


def compile_module(text: str, level: int = 2, cpu: Cpu | None = None) -> Compiled:
    """Levels 2 and 3 are LLVM's own. Level 1 compiles in a third of the time, and runs about a tenth slower."""
    native = host()
    cpu = cpu or native
    triple = llvm.get_process_triple()
    machine = llvm.Target.from_triple(triple).create_target_machine(
        cpu.name, cpu.features, opt=level and max(level, 2), jit=True
    )
    context = llvm.create_context()  # LLVM's global context would keep every game's constants for ever
    target = f'target triple = "{triple}"\ntarget datalayout = "{machine.target_data}"\n'
    module = llvm.parse_assembly(target + text, context)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=level)
    options.loop_unrolling = options.loop_vectorization = options.loop_interleaving = options.slp_vectorization = False
    passes = llvm.create_pass_builder(machine, options)
    manager = passes.getModulePassManager() if level > 1 else llvm.create_new_module_pass_manager()
    for name in _PASSES.get(level, ()):
        getattr(manager, f"add_{name}_pass")()
    manager.run(module, passes)
    _free(manager)
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return Compiled(engine, context)
