from django.urls import path

from tomori.installation import views

pages = [
    path("backup-passphrase/", views.backup_passphrase, name="backup_passphrase"),
    path("servers/<int:server_id>/held/", views.held, name="held"),
]
