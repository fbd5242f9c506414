from django.urls import path
from django.utils.translation import gettext_lazy as _

from memory.documents import views
from tomori.web.pages import MenuItem

pages = [
    path("servers/<int:server_id>/documents/", views.documents, name="documents"),
    path("servers/<int:server_id>/documents/new/", views.document, name="new_document"),
    path("servers/<int:server_id>/documents/<int:document_id>/", views.document, name="document"),
]

server_menu = [MenuItem(_("Documents"), "documents", icon="book-open", order=62)]
