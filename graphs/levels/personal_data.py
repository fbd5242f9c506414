from graphs.levels.models import DailyXp, ImportedXp, MemberXp, RankCardColor, WordleResult, XpImport
from graphs.levels.ranks import delete_xp
from tomori.accounts.export_and_erasure import PersonalData

data_sets = [
    PersonalData(
        "xp",
        lambda account_id: MemberXp.objects.filter(account_id=account_id),
        ("server_id", "xp", "week_xp", "month_xp", "hidden", "former_name"),
        erase=delete_xp,
    ),
    PersonalData(
        "daily_xp",
        lambda account_id: DailyXp.objects.filter(account_id=account_id),
        ("server_id", "day", "xp", "level_ups"),
    ),
    PersonalData("rank_card_color", lambda account_id: RankCardColor.objects.filter(pk=account_id), ("color",)),
    PersonalData(
        "wordle_results",
        lambda account_id: WordleResult.objects.filter(account_id=account_id),
        ("server_id", "puzzle", "guesses"),
    ),
    PersonalData(
        "imported_xp",
        # Naming the imports lets the database use its index, which starts with them.
        lambda account_id: ImportedXp.objects.filter(source__in=XpImport.objects.all(), account_id=account_id),
        ("source__server_id", "xp", "xp_before"),
    ),
]
