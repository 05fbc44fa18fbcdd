"""Between the contract's common messages and the plain values that the algorithms use."""

from ritornello.runtime.credentials import without_credentials
from ritornello.runtime.errors import Code, Notice, Place, RitornelloError
from ritornello.runtime.text import Typed
from ritornello.v1 import common_pb2


def problem(fault: RitornelloError | Notice, file: str = "") -> common_pb2.Problem:
    """Placed in `file`, unless the fault already names one."""
    place = fault.place._replace(file=without_credentials(fault.place.file or file))
    code = fault.code if isinstance(fault, Notice) else fault.code.name.lower()
    return common_pb2.Problem(code=code, message=fault.message, place=common_pb2.Place(**place._asdict()))


def error(problem: common_pb2.Problem) -> RitornelloError:
    place = Place(*(getattr(problem.place, field) for field in Place._fields))
    return RitornelloError(problem.message, Code.__members__.get(problem.code.upper(), Code.INVALID_INPUT), place)


def name(file: common_pb2.File) -> str:
    """As results show it."""
    return without_credentials(file.name)


def content(file: common_pb2.File) -> bytes:
    """The bytes of a file. Text gets a byte-order mark, which outranks any encoding that the text itself declares."""
    return Typed(file.text.removeprefix("\ufeff"), "utf-8-sig") if file.text else file.content
