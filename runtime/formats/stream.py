"""A corpus file as UTF-8 bytes, whatever its compression and encoding, and the way back."""

import codecs
import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import BufferedIOBase

from ..errors import InputError, Pathname, holds_nul, naming, not_text
from .excerpt import Excerpt

#: How many bytes are usually read at once.
CHUNK = 64 * 1024


class Stream:
    def __init__(self, path: Pathname) -> None:
        self.name = os.fspath(path)
        self._path = path
        #: Holds the copy of a pipe that has a twin.
        self._cleanup = ExitStack()
        is_standard = self.name == "-"
        self.excerpt = path if isinstance(path, Excerpt) else None
        #: The offsets at which its reader counts the tokens so far.
        self.cuts = self.excerpt.cuts if self.excerpt else []
        if self.excerpt:
            self._raw = self.excerpt.open()
        else:
            self._raw = open(0 if is_standard else path, "rb", closefd=not is_standard)  # noqa: SIM115
        #: Whether the file can be read a second time, which a pipe cannot.
        self.seekable = self._raw.seekable() and not is_standard
        self._file: BufferedIOBase = self._raw
        if self._raw.peek(2).startswith(b"\x1f\x8b"):
            self._file = gzip.GzipFile(fileobj=self._raw)
        #: Bytes that were looked at and are yet to be read, in the file's own encoding.
        self.head = b""
        self.ended = False
        self.encoding = "utf-8"
        #: What to tell the user where the bytes do not fit the encoding.
        self.remedy = "save it as UTF-8, or name its encoding with --encoding"
        self._line = 1

    @property
    def is_plain(self) -> bool:
        """Whether it is read as it lies on the disk, so that reading may start anywhere."""
        return self.seekable and self._file is self._raw and self.encoding == "utf-8"

    def close(self) -> None:
        self._raw.close()
        self._cleanup.close()

    def twin(self) -> "Stream":
        """A second stream from the start of a file that is still unread. It must be closed first."""
        if not self.seekable and os.fspath(self._path) == self.name:
            self._copy_to_disk()
        twin = Stream(self._path)
        twin.name, twin.seekable = self.name, self.seekable
        twin.look(CHUNK)
        twin.use_encoding(self.encoding)
        return twin

    def _copy_to_disk(self) -> None:
        from shutil import copyfileobj
        from tempfile import TemporaryDirectory

        folder = self._cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        self._path = os.path.join(folder, "input")
        with naming(folder), self._unpacking(), open(self._path, "wb") as copy:
            copy.write(self.head)
            copyfileobj(self._file, copy)
        self._raw.close()
        self._file = self._raw = open(self._path, "rb")  # noqa: SIM115
        self._file.seek(len(self.head))

    def first_lines(self) -> str:
        """The whole lines among the bytes that were looked at."""
        try:
            head = codecs.getincrementaldecoder(self.encoding)().decode(self.head)
        except UnicodeDecodeError as error:
            error.encoding = self.encoding
            raise not_text(self.name, error, 1, self.remedy) from None
        if "\0" in head:
            raise holds_nul(self.name, head.count("\n", 0, head.index("\0")) + 1, self.remedy)
        return head if self.ended else head[: max(head.rfind("\n"), head.rfind("\r")) + 1] or head

    def look(self, size: int) -> bool:
        """Add to `head`. False at the end of the file."""
        with naming(self.name), self._unpacking():
            more = self._file.read(size)
        self.head += more
        self.ended = len(more) < size
        return bool(more)

    @contextmanager
    def _unpacking(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{self.name}: the gzip data is cut off or damaged ({error})") from None

    def use_encoding(self, name: str) -> None:
        try:
            "".encode(name)
        except LookupError:
            raise InputError(f'{self.name}: the encoding "{name}" is not supported') from None
        self.encoding = codecs.lookup(name).name.removesuffix("-sig")
        if self.encoding in ("utf-16", "utf-32"):
            # With the byte order named, a byte-order mark is one more character to keep.
            self.encoding += "-be" if self.head[:1] in b"\0\xfe" else "-le"
        self._decoder = codecs.getincrementaldecoder(self.encoding)()
        self._encoder = codecs.getincrementalencoder(self.encoding)("xmlcharrefreplace")
        self._round_trip = codecs.getincrementalencoder(self.encoding)()
        self._unmatched = b""

    def refuse_mislabelled(self, remedy: str) -> None:
        """Refuse UTF-8 that is said to be something else, since most encodings would take any bytes."""
        if self.encoding.startswith("utf-") or self.head.isascii():
            return
        with suppress(UnicodeDecodeError):
            text = codecs.getincrementaldecoder("utf-8")().decode(self.head)
            # A letter or two may be valid by chance.
            if text.startswith("\ufeff") or len(text) - len(text.encode("ascii", "ignore")) > 2:
                raise InputError(f"{self.name}: this is UTF-8 text, not {self.encoding}; {remedy}")

    def read(self, size: int) -> bytes:
        """The next bytes, as UTF-8. Those of a UTF-8 file are not checked here."""
        if not self.head:
            self.look(size)
        data, self.head = self.head[:size], self.head[size:]
        if self.encoding == "utf-8":
            return data
        try:
            text = self._decoder.decode(data, final=not data)
        except UnicodeDecodeError as error:
            error.encoding = self.encoding
            raise not_text(self.name, error, self._line, self.remedy) from None
        # A few encodings can spell a character in two ways, and the output must keep the file's.
        again, self._unmatched = self._round_trip.encode(text), self._unmatched + data
        if not self._unmatched.startswith(again):
            raise InputError(
                f"{self.name}:{self._line}: its {self.encoding} bytes cannot be kept; save it as UTF-8"
            )
        self._unmatched = self._unmatched[len(again) :]
        self._line += text.count("\n")
        return text.encode() if text or not data else self.read(size)

    def again(self) -> BufferedIOBase:
        """The file from its start, in its own encoding."""
        self._file.seek(0)
        return self._file

    def encode(self, data: bytes) -> bytes:
        """UTF-8 back in the file's encoding."""
        return data if self.encoding == "utf-8" else self._encoder.encode(data.decode())
