from pathlib import Path


def peak_megabytes(pid="self"):
    """`getrusage` would not do, since a child's figure starts at its parent's."""
    status = Path(f"/proc/{pid}/status").read_text(encoding="utf-8")
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
