"""The API's requests and answers."""

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from assistant.models import Message, Proposal, Run, Step
from assistant.pages import PAGES
from commands.api import AgentShape
from graphs.editor.saving_api import GraphField, ProblemShape
from graphs.editor.shapes import CardShape, ChangedCard, LinkShape, NoticeShape, RehearsalShape
from tomori.web.api import DiscordIdField, Shape

MAX_QUESTION = 8000


class Question(Shape):
    text = serializers.CharField(max_length=MAX_QUESTION)
    server = DiscordIdField()
    graph = GraphField()
    command = serializers.CharField(
        max_length=100, required=False, allow_null=True, allow_blank=True, help_text="A custom command's name."
    )
    graph_id = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, help_text="In place of `command`: it survives a renaming."
    )
    steers = serializers.BooleanField(default=False, help_text="Only steer a run under way; never start one.")


class AgentChoice(Shape):
    agent = serializers.IntegerField(min_value=1, max_value=2**31 - 1, required=False)


class SwitchesShape(Shape):
    other_servers = serializers.BooleanField(required=False)
    server_notes = serializers.BooleanField(required=False)


class PlacedProblem(ProblemShape):
    place = serializers.CharField(help_text="The card and field, in the editor's words.")


class StepShape(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    state = serializers.ChoiceField(Step.State.choices)
    private = serializers.BooleanField(help_text="Only the asker can open it.")


class Decision(Shape):
    allow = serializers.BooleanField()


class OpenedStep(StepShape):
    host = serializers.CharField(help_text="The MCP server that gets the arguments, if any.")
    decided_by = serializers.CharField(source="decided_by.name", allow_null=True)
    arguments = serializers.CharField()
    result = serializers.CharField()
    instructions = serializers.CharField()


class PlacedFindings(Shape):
    problems = PlacedProblem(many=True)
    warnings = PlacedProblem(many=True)


class ProposalShape(PlacedFindings):
    id = serializers.IntegerField()
    rebuild = serializers.BooleanField()
    state = serializers.ChoiceField(Proposal.State.choices)
    graph = serializers.IntegerField(source="graph_id", allow_null=True, help_text="Null once it is deleted.")
    graph_name = serializers.CharField(source="graph", allow_null=True)
    closed_by = serializers.CharField(source="closed_by.name", allow_null=True)


class SuggestedPage(Shape):
    name = serializers.CharField()
    button = serializers.CharField(help_text="The words on the button that opens it.")
    path = serializers.CharField()


class MessageShape(Shape):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Message.Kind.choices)
    author = serializers.CharField(source="author.name", allow_null=True)
    author_id = serializers.IntegerField(allow_null=True)
    question = serializers.IntegerField(source="question_id", allow_null=True)
    text = serializers.CharField()
    reasoning = serializers.CharField()
    proposal = ProposalShape(allow_null=True)
    steps = StepShape(many=True, help_text="The tools that ran after this message.")
    page = serializers.SerializerMethodField(help_text="The page on which the request belongs, if it is another.")
    created_at = serializers.DateTimeField()

    @extend_schema_field(SuggestedPage(allow_null=True))
    def get_page(self, message: Message) -> dict[str, str] | None:
        page = PAGES.get(message.page)
        return {"name": message.page, "button": str(page.button), "path": message.page_path} if page else None


class Busy(Shape):
    user = serializers.CharField(source="asker.name")
    user_id = serializers.IntegerField(source="asker_id")
    conversation = serializers.IntegerField(source="conversation_id")
    reasoning = serializers.CharField()
    notice = serializers.CharField(help_text="Why it is waiting to ask the model again, if it is.")
    steering = serializers.SerializerMethodField(help_text="What the asker added, which the run has yet to read.")

    def get_steering(self, run: Run) -> list[str]:
        return [each.text for each in run.steering.all()]


class TeamState(Shape):
    busy = Busy(allow_null=True)


class ConversationSummary(Shape):
    id = serializers.IntegerField()
    title = serializers.CharField()


class ConversationShape(ConversationSummary):
    busy = Busy(allow_null=True)
    agent = AgentShape()
    unread = serializers.BooleanField(help_text="Text of yours came too late for its run. Take it back.")
    no_model = serializers.CharField(allow_null=True, help_text="What to set, while the team has no model.")
    sequence = serializers.IntegerField(help_text="That of the latest change on the websocket which this includes.")
    has_earlier = serializers.BooleanField(help_text="Whether `last` left messages out.")
    messages = MessageShape(many=True)


class LatestQuestions(Shape):
    last = serializers.IntegerField(
        min_value=1, max_value=100_000, required=False, help_text="Only this many questions, with their answers."
    )


class ConversationChange(Shape):
    conversation = serializers.IntegerField()
    sequence = serializers.IntegerField()
    busy = Busy(allow_null=True)
    unread_by = serializers.ListField(child=serializers.IntegerField())
    messages = MessageShape(many=True)


class Accepted(Shape):
    id = serializers.IntegerField(help_text="The question's id among the conversation's messages.")
    steered = serializers.BooleanField(help_text="The text went to your run under way.")


class ModelUsage(Shape):
    model = serializers.CharField()
    calls = serializers.IntegerField()
    input_tokens = serializers.IntegerField(source="tokens_in")
    output_tokens = serializers.IntegerField(source="tokens_out")
    credits = serializers.FloatField(source="cost")
    estimated = serializers.BooleanField(source="estimates")


class BuiltInOutput(Shape):
    built_in = serializers.CharField()
    models = ModelUsage(many=True)
    dashboard = serializers.CharField()


class QuestionText(Shape):
    text = serializers.CharField()


class Changes(Shape):
    added = CardShape(many=True)
    changed = ChangedCard(many=True)
    removed = CardShape(many=True)
    added_links = LinkShape(many=True)
    removed_links = LinkShape(many=True)
    reordered = CardShape(many=True)


class ReviewShape(Changes, PlacedFindings):
    rehearsal = RehearsalShape(help_text="The events that would go differently from the live graph.")
    rebuild = serializers.BooleanField()
    state = serializers.ChoiceField(Proposal.State.choices)
    closed_by_you = serializers.BooleanField()
    changes_nothing = serializers.BooleanField()
    may_edit = serializers.BooleanField()
    can_apply = serializers.BooleanField()
    unsaved = Changes(help_text="The unsaved edits on screen that go live with it.")
    dropped = Changes(help_text="The unsaved edits on screen that it undoes or overwrites.")
    unfinished = serializers.ListField(
        child=serializers.CharField(), help_text="The ids of cards on screen that block saving, with or without it."
    )
    notices = NoticeShape(many=True)
    version = serializers.IntegerField(help_text="The live version that this review was made against.")
    graph = GraphField()
