from django.urls import path

from assistant import api as endpoints

api = [
    path("me/assistant/", endpoints.SwitchesView.as_view()),
    path("teams/<slug:slug>/busy/", endpoints.BusyView.as_view()),
    path("teams/<slug:slug>/conversations/", endpoints.ConversationsView.as_view()),
    path("conversations/<int:conversation_id>/", endpoints.ConversationView.as_view()),
    path("conversations/<int:conversation_id>/messages/", endpoints.MessagesView.as_view()),
    path("conversations/<int:conversation_id>/take-back/", endpoints.TakeBackView.as_view()),
    path("conversations/<int:conversation_id>/stop/", endpoints.StopView.as_view()),
    path("steps/<int:step_id>/", endpoints.StepView.as_view()),
    path("steps/<int:step_id>/decision/", endpoints.DecisionView.as_view()),
    path("messages/<int:message_id>/ask-again/", endpoints.AskAgainView.as_view()),
    path("proposals/<int:proposal_id>/review/", endpoints.ReviewView.as_view()),
    path("proposals/<int:proposal_id>/apply/", endpoints.ApplyView.as_view()),
    path("proposals/<int:proposal_id>/discard/", endpoints.DiscardView.as_view()),
]
