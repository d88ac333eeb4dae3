"""The code that only a release has. tests/packages/ has the tests of the packages themselves."""
import hashlib
import shutil
from pathlib import Path

from support import BUILD, Case, hwreport, main, needs, needs_part

RELEASE = BUILD / "tests/release_hwreport"
READ_AT_ONCE = 1 << 16


@needs_part("cpu")
@needs(RELEASE.exists(), "OpenSSL's headers")
class BinaryHash(Case):
    def setUp(self):
        prefix = self.folder()
        for part in ("lib", "share"):
            (prefix / part).symlink_to(BUILD / part)
        (prefix / "bin").mkdir()
        self.program = Path(shutil.copy(RELEASE, prefix / "bin/hwreport"))

    def assert_gives_its_hash(self, started_as):
        self.report_of(hwreport("run", "--device", "cpu", program=started_as), result="passed",
                       binary_sha256=hashlib.sha256(self.program.read_bytes()).hexdigest())

    def test_it_is_the_executables_even_through_a_link(self):
        link = self.folder() / "another name"
        link.symlink_to(self.program)
        for started_as in (self.program, link):
            self.assert_gives_its_hash(started_as)

    def test_the_last_byte_counts_wherever_a_read_ends(self):
        for more in (-self.program.stat().st_size % READ_AT_ONCE, 1):
            with open(self.program, "ab") as file:
                file.write(b"\xff" * more)
            self.assert_gives_its_hash(self.program)


if __name__ == "__main__":
    main()
