import json

from .home import CLAUDE, CODEX, NIRI, POLICY


def test_doctor_names_each_fault_with_its_fix(home):
    def doctor():
        before = home.snapshot()
        found = json.JSONDecoder().raw_decode(home.run("doctor", "--json", check=False))[0]
        assert home.snapshot() == before
        assert all(bool(each["fix"]) == (each["state"] != "ok") for each in found)
        return {each["check"]: " ".join(each.values()) for each in found}

    home.furnish()
    found = doctor()
    assert found["compositor"].startswith("fail")
    assert found["stop key"] == "fail stop key no key runs `cuctl stop` Run `cuctl setup`."
    assert found["Codex"].startswith("warn")
    home.run("setup", "--yes")
    found = doctor()
    assert all(
        found[each].startswith("ok") for each in ("stop key", "resume key", "policy", "Codex", "opencode")
    )

    home.edit(NIRI, " allow-when-locked=true", "")
    home.edit(POLICY, "# deny_app_ids", "deny_apps")
    home.edit(CLAUDE, str(home.program), "/gone/cuctl")
    home.write(CODEX, "[broken")
    home.write(".local/state/cuctl/audit.jsonl/file", "")
    (home.bin / "grim").unlink()
    found = doctor()
    assert "Add allow-when-locked=true to it" in found["stop key"]
    assert "did you mean deny_app_ids" in found["policy"]
    assert f"Make it {home.program}" in found["Claude Code"]
    assert all(found[each].startswith("fail") for each in ("Codex", "audit log", "screenshots"))
