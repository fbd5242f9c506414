from memory.documents.models import Passage
from tomori.accounts.export_and_erasure import PersonalData

data_sets = [
    PersonalData(
        "messages_in_server_documents",
        lambda account: Passage.objects.filter(account_id=account),
        ("document__server_id", "document__channel_id", "message_id", "text"),
    )
]
