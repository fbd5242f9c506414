import pytest

LINES = ["TOMORI_SUPPORT_URL=https://example.org/help", "LLM_MODEL=tiny", "TOMORI_RUN_STEPS="]
SHOW = "from django.conf import settings as s; print(s.SUPPORT_URL, s.LLM_MODEL, s.RUN_STEPS)"


@pytest.mark.parametrize(
    "saved",
    [
        "\r\n".join(LINES).encode("utf-8-sig"),
        b'# Tomori\n\nexport TOMORI_SUPPORT_URL="https://example.org/help"\nLLM_MODEL = tiny  # for now\n',
    ],
    ids=["notepad", "typed"],
)
def test_an_env_file_is_read_as_people_save_it(installation, saved):
    (installation.folder / ".env").write_bytes(saved)
    assert installation.run("shell", "--no-imports", "-c", SHOW).stdout == "https://example.org/help tiny 12\n"


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("\n".join(LINES).encode("utf-16"), ".env is not UTF-8"),
        (b"MESSAGE_PROXY_WAIT_MS=2s", "MESSAGE_PROXY_WAIT_MS must be a whole number"),
        (b"TOMORI_PUBLIC_URL=tomori.example.org", "TOMORI_PUBLIC_URL must look like"),
        (b"DATABASE_URL=localhost/tomori", "DATABASE_URL must look like"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(installation, saved, cause):
    (installation.folder / ".env").write_bytes(saved)
    done = installation.run("serve")
    (line,) = done.stderr.splitlines()
    assert (done.returncode, cause in line) == (1, True)


def test_the_deployment_checks_are_clean_behind_https(installation):
    installation.env["TOMORI_PUBLIC_URL"] = "https://tomori.example.org"
    done = installation.run("check", "--deploy", "--fail-level", "WARNING")
    assert done.returncode == 0, done.stderr
