from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from assistant import conversations, proposals, runs, shapes
from assistant.conversations import conversation_for
from assistant.models import Message, Proposal
from assistant.proposals import proposal_for
from assistant.tasks import answer_question
from graphs.api import GraphOnScreen, VersionedGraph
from graphs.versions import reward_graph_of
from tomori.api import View
from tomori.errors import NotAllowed
from tomori.llm.endpoints import why_no_model
from tomori.queueing import wake
from tomori.teams.access import team_for


class ConversationsView(View):
    @extend_schema(responses=shapes.ConversationSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Newest first. A team always has one."""
        team = team_for(self.user, slug)
        if not team.conversations.exists():
            conversations.ensure_conversation(team)
        return Response(shapes.ConversationSummary(team.conversations.order_by("-pk"), many=True).data)

    @extend_schema(request=None, responses={201: shapes.ConversationSummary})
    def post(self, request: Request, slug: str) -> Response:
        conversation = conversations.start_conversation(team_for(self.user, slug))
        return Response(shapes.ConversationSummary(conversation).data, status=201)


class ConversationView(View):
    @extend_schema(responses=shapes.ConversationShape)
    def get(self, request: Request, conversation_id: int) -> Response:
        conversation = conversation_for(self.user, conversation_id)
        # The lock is read first, so that "free" is never shown without the run's last message.
        busy = runs.active_run(conversation.team)
        messages = conversation.messages.select_related("author", "proposal__graph__server", "proposal__closed_by")
        shown = {"id": conversation.pk, "title": conversation.title, "busy": busy, "messages": messages}
        return Response(shapes.ConversationShape(shown | {"no_model": why_no_model(conversation.team)}).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, conversation_id: int) -> Response:
        conversations.delete_conversation(conversation_for(self.user, conversation_id))
        return Response(status=204)


class MessagesView(View):
    @extend_schema(request=shapes.Question, responses={202: shapes.Accepted})
    def post(self, request: Request, conversation_id: int) -> Response:
        """Ask. The answers appear in the conversation; while the team is busy, the answer is 409."""
        conversation = conversation_for(self.user, conversation_id)
        body = self.read(shapes.Question)
        saved = reward_graph_of(get_object_or_404(conversation.team.servers, pk=body["server"]))
        run = runs.start_run(conversation, asker=self.user, text=body["text"], saved=saved, screen=body["graph"])
        wake(answer_question, run.pk)
        return Response({"id": run.question_id}, status=202)


class StopView(View):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, conversation_id: int) -> Response:
        """Stop the run in this conversation, if there is one."""
        conversation = conversation_for(self.user, conversation_id)
        if run := conversation.runs.filter(active=True).first():
            if self.user.pk not in (run.asker_id, conversation.team.owner_id):
                raise NotAllowed(_("Only the person who asked, or the team's owner, can stop this."))
            runs.fail(run, _("Stopped by %(name)s.") % {"name": self.user.name})
        return Response(status=204)


class AskAgainView(View):
    @extend_schema(request=None, responses=shapes.QuestionText)
    def post(self, request: Request, message_id: int) -> Response:
        """Close this answer's proposal, and give back its question."""
        answers = Message.objects.filter(conversation__team__members=self.user, question__isnull=False)
        answer = get_object_or_404(answers, pk=message_id)
        proposals.supersede(answer, by=self.user)
        return Response({"text": answer.question.text if answer.question else ""})


class ReviewView(View):
    @extend_schema(request=GraphOnScreen, responses=shapes.ReviewShape)
    def post(self, request: Request, proposal_id: int) -> Response:
        """What the proposal would do to the graph on screen. Nothing is saved."""
        proposal = proposal_for(self.user, proposal_id)
        return Response(proposals.describe_review(proposal, self.read(GraphOnScreen)["graph"], self.user))


class ApplyView(View):
    @extend_schema(request=VersionedGraph, responses=VersionedGraph)
    def post(self, request: Request, proposal_id: int) -> Response:
        """Save the graph on screen, with the proposal, as a new version. If `version` is stale, the answer is 409."""
        proposal = proposal_for(self.user, proposal_id)
        body = self.read(VersionedGraph)
        graph = proposals.apply_proposal(proposal, body["graph"], based_on=body["version"], by=self.user)
        return Response({"version": proposal.graph.version, "graph": graph.as_json()})


class DiscardView(View):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, proposal_id: int) -> Response:
        proposals.close(proposal_for(self.user, proposal_id), Proposal.State.DISCARDED, by=self.user)
        return Response(status=204)
