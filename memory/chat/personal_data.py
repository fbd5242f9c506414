from memory.chat.models import Block, Turn, UndoRecord
from tomori.accounts.export_and_erasure import PersonalData

data_sets = [
    PersonalData(
        "chat_blocks",
        lambda account: Block.objects.filter(account_id=account),
        ("server_id", "created_at"),
        erase=lambda blocks: blocks.update(account_id=None, name=""),
    ),
    PersonalData(
        "chat_turns",
        lambda account: Turn.objects.filter(account_id=account),
        ("server_id", "channel_id", "message_id", "state", "created_at"),
    ),
    PersonalData(
        "recent_memory_changes",
        lambda account: UndoRecord.objects.filter(account_id=account),
        ("row", "is_undone", "created_at"),
    ),
]
