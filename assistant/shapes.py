"""The API's requests and answers."""

from rest_framework import serializers

from graphs.api import Findings, GraphField
from tomori.api import DiscordIdField, Shape

MAX_QUESTION = 8000


class Question(Shape):
    text = serializers.CharField(max_length=MAX_QUESTION)
    server = DiscordIdField()
    graph = GraphField()


class ProposalShape(Findings):
    id = serializers.IntegerField()
    rebuild = serializers.BooleanField()
    state = serializers.CharField()
    graph = serializers.IntegerField(source="graph_id")
    graph_name = serializers.CharField(source="graph")
    closed_by = serializers.CharField(source="closed_by.name", allow_null=True)


class MessageShape(Shape):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    author = serializers.CharField(source="author.name", allow_null=True)
    question = serializers.IntegerField(source="question_id", allow_null=True)
    text = serializers.CharField()
    reasoning = serializers.CharField()
    proposal = ProposalShape(allow_null=True)
    created_at = serializers.DateTimeField()


class Busy(Shape):
    user = serializers.CharField(source="asker.name")
    user_id = serializers.IntegerField(source="asker_id")
    conversation = serializers.IntegerField(source="conversation_id")
    reasoning = serializers.CharField()


class ConversationSummary(Shape):
    id = serializers.IntegerField()
    title = serializers.CharField()


class ConversationShape(ConversationSummary):
    busy = Busy(allow_null=True)
    no_model = serializers.CharField(allow_null=True, help_text="What to set, while the team has no model.")
    messages = MessageShape(many=True)


class Accepted(Shape):
    id = serializers.IntegerField(help_text="The question's id among the conversation's messages.")


class QuestionText(Shape):
    text = serializers.CharField()


class Changes(Shape):
    added = serializers.ListField(child=serializers.DictField())
    changed = serializers.ListField(child=serializers.DictField())
    removed = serializers.ListField(child=serializers.DictField())
    added_links = serializers.ListField(child=serializers.DictField())
    removed_links = serializers.ListField(child=serializers.DictField())
    reordered = serializers.ListField(child=serializers.DictField())


class ReviewShape(Changes, Findings):
    rehearsal = serializers.JSONField(allow_null=True)
    rebuild = serializers.BooleanField()
    state = serializers.CharField()
    changes_nothing = serializers.BooleanField()
    may_edit = serializers.BooleanField()
    can_apply = serializers.BooleanField()
    unsaved = Changes(help_text="How the graph on screen differs from the live one.")
    notices = serializers.ListField(child=serializers.DictField())
    version = serializers.IntegerField(help_text="The live version that this review was made against.")
    graph = GraphField()
