import sandbox


def test_ctrl_c_inside_a_kernel_stops_a_command_without_a_traceback(animat, monkeypatch):
    def interrupted(*arguments, **options):
        raise SystemError("returned a result with an exception set") from KeyboardInterrupt()

    monkeypatch.setattr(sandbox, "evaluate", interrupted, raising=False)
    assert "Stopped." in animat("evaluate", "pursuit", code=130).err
