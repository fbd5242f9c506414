from memory.chat.models import Block, Turn, UndoRecord
from tomori.accounts.holdings import Holding

holdings = [
    Holding(
        "chat_blocks",
        lambda account: Block.objects.filter(account_id=account),
        ("server_id", "created_at"),
        erase=lambda blocks: blocks.update(account_id=None, name=""),
    ),
    Holding(
        "chat_turns",
        lambda account: Turn.objects.filter(account_id=account),
        ("server_id", "channel_id", "message_id", "state", "created_at"),
    ),
    Holding(
        "recent_memory_changes",
        lambda account: UndoRecord.objects.filter(account_id=account),
        ("row", "is_undone", "created_at"),
    ),
]
