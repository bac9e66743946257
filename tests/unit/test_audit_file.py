import stat

from cuctl.workers import audit


def test_it_rotates_at_its_limit_and_keeps_three_old_files(tmp_path):
    path = tmp_path / "cuctl" / "audit.jsonl"
    for number in range(11):
        audit.append(path, f"{number:02}".encode().ljust(4 << 20) + b"\n")
    kept = {file.name: [line[:2] for line in file.read_text().splitlines()] for file in path.parent.iterdir()}
    assert kept == {
        "audit.jsonl": ["10"],
        "audit.jsonl.1": ["08", "09"],
        "audit.jsonl.2": ["06", "07"],
        "audit.jsonl.3": ["04", "05"],
    }
    assert {stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()} == {0o600}


def test_a_line_sent_again_is_written_once(tmp_path):
    path = tmp_path / "audit.jsonl"
    audit.append(path, b"a\n")
    audit.append(path, b"a\n", again=True)
    audit.append(path, b"b\n", again=True)
    assert path.read_bytes() == b"a\nb\n"


def test_half_a_line_does_not_spoil_the_next(tmp_path):
    path = tmp_path / "audit.jsonl"
    path.write_bytes(b'{"to')
    audit.append(path, b"{}\n")
    assert path.read_bytes() == b'{"to\n{}\n'
