from django.urls import path

from memory import views

pages = [
    path("me/memories/", views.identity, name="my_memories"),
    path("me/memories/<int:memory_id>/", views.memory, name="my_memory"),
]
