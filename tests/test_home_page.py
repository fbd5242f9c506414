from tests.support.graphs import save
from tests.support.levels import table
from tests.support.people import role_id
from tomori.servers.permissions import Permission


def test_it_tells_what_is_on_what_is_broken_and_what_happened(api, server, guild, levels, start_bot):
    def home():
        page = api.get(f"/servers/{server.pk}/").context
        return " ".join(each.text for each in page["troubles"]), page

    assert "it has no token" in home()[0]
    start_bot().stop()
    save(api, server, table())
    levels.configure(xp_min=100, xp_max=100)
    levels.hear(levels.message("Wren"))
    troubles, page = home()
    assert (troubles, page["steps"]) == ("", [])
    assert [each.name for each in page["features"] if each.is_on] == ["Graphs", "Levels", "Reward roles"]
    assert [each.count for each in page["figures"]] == [0, 1, 100, 1]

    levels.configure(enabled=False)
    server.roles.filter(pk=role_id(guild, "Veteran")).update(position=99)
    for role in server.roles.all():
        server.roles.filter(pk=role.pk).update(permissions=role.permissions & ~int(Permission.ATTACH_FILES))
    troubles, page = home()
    for told in ("@Veteran is above the bot's role", "lacks Attach Files", "Levels are off"):
        assert told in troubles
    assert f"/servers/{server.pk}/rewards/?card=c1" in [each.url for each in page["troubles"]]
    start_bot(token="wrong")
    assert "refused the token" in home()[0]
