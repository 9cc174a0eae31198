"""The sizes past which input is refused. `docs/limits.md` says what each one guards."""

FILE_BYTES = 64 * 2**20
NESTING = 64
LINKS = 5_000_000
PRINTED_ITEMS = 10_000
HELD_ITEMS = 1_000_000
REPORT_NAMES = 5_000_000
OUTPUT_CHARACTERS = 256 * 2**20
NUMBER_DIGITS = 1_000_000
