from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from assistant import approvals, changes, conversations, proposals, reviews, runs, sending, shapes, steering
from assistant.briefing import switches_of
from assistant.conversations import conversation_for
from assistant.models import Message, Step, Switches
from assistant.proposals import proposal_for
from commands.agents import agent_in
from graphs.editor.saving_api import GraphOnScreen, VersionedGraph
from tomori.core.errors import NotAllowed
from tomori.llm.endpoints import why_no_model
from tomori.teams.access import team_for
from tomori.web.api import View


class ConversationsView(View):
    @extend_schema(responses=shapes.ConversationSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Newest first. A team always has one."""
        team = team_for(self.user, slug)
        if not team.conversations.exists():
            conversations.ensure_conversation(team)
        return Response(shapes.ConversationSummary(team.conversations.order_by("-pk"), many=True).data)

    @extend_schema(request=shapes.AgentChoice, responses={201: shapes.ConversationSummary})
    def post(self, request: Request, slug: str) -> Response:
        """With no `agent`, it is with the graph assistant."""
        team, agent_id = team_for(self.user, slug), self.read(shapes.AgentChoice).get("agent")
        conversation = conversations.start_conversation(team, agent_in(team, agent_id) if agent_id else None)
        return Response(shapes.ConversationSummary(conversation).data, status=201)


class BusyView(View):
    @extend_schema(responses=shapes.TeamState)
    def get(self, request: Request, slug: str) -> Response:
        """Whom the assistant is working for, and its reasoning so far."""
        return Response(shapes.TeamState({"busy": changes.active_run(team_for(self.user, slug).pk)}).data)


class SwitchesView(View):
    @extend_schema(responses=shapes.SwitchesShape)
    def get(self, request: Request) -> Response:
        """What the assistant can read when you ask."""
        return Response(shapes.SwitchesShape(switches_of(self.user)).data)

    @extend_schema(request=shapes.SwitchesShape, responses=shapes.SwitchesShape)
    def patch(self, request: Request) -> Response:
        switches, _new = Switches.objects.update_or_create(user=self.user, defaults=self.read(shapes.SwitchesShape))
        return Response(shapes.SwitchesShape(switches).data)


class ConversationView(View):
    @extend_schema(parameters=[shapes.LatestQuestions], responses=shapes.ConversationShape)
    def get(self, request: Request, conversation_id: int) -> Response:
        conversation = conversation_for(self.user, conversation_id)
        first_id = conversations.start_of_last(conversation, self.query(shapes.LatestQuestions).get("last"))
        # In this order, so that no change is missed, and "free" is never shown without the run's last message.
        sequence, busy = changes.latest_sequence(conversation.team_id), changes.active_run(conversation.team_id)
        shown = {
            "id": conversation.pk,
            "title": conversation.title,
            "agent": conversations.agent_of(conversation),
            "busy": busy,
            "unread": steering.unread(conversation, self.user).exists(),
            "no_model": why_no_model(conversation.team),
            "sequence": sequence,
            "has_earlier": bool(first_id),
            "messages": changes.shown_messages(conversation.pk).filter(pk__gte=first_id),
        }
        return Response(shapes.ConversationShape(shown).data)

    @extend_schema(request=shapes.AgentChoice, responses={204: None})
    def patch(self, request: Request, conversation_id: int) -> Response:
        """Choose its agent, until its first question."""
        conversation = conversation_for(self.user, conversation_id)
        if agent_id := self.read(shapes.AgentChoice).get("agent"):
            conversations.choose_agent(conversation, agent_in(conversation.team, agent_id))
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, conversation_id: int) -> Response:
        conversations.delete_conversation(conversation_for(self.user, conversation_id), by=self.user)
        return Response(status=204)


class MessagesView(View):
    @extend_schema(request=shapes.Question, responses={200: shapes.BuiltInOutput, 202: shapes.Accepted})
    def post(self, request: Request, conversation_id: int) -> Response:
        """Ask, or steer your own run in this conversation. The answers appear in the conversation. While the team is
        otherwise busy, the answer is 409. A built-in such as /usage answers here, and stores nothing."""
        conversation = conversation_for(self.user, conversation_id)
        body = self.read(shapes.Question)
        server = get_object_or_404(conversation.team.servers, pk=body["server"])
        saved = sending.graph_open_in(server, command=body.get("command"), graph_id=body.get("graph_id"))
        typed = sending.read_typed(conversation, body["text"])
        if typed.built_in:
            return Response(shapes.BuiltInOutput(sending.usage_of(conversation)).data)
        sent = sending.send(
            conversation, body["text"], typed, by=self.user, saved=saved, screen=body["graph"], steers=body["steers"]
        )
        return Response({"id": sent.run.question_id, "steered": sent.steered}, status=202)


class TakeBackView(View):
    @extend_schema(request=None, responses=shapes.QuestionText)
    def post(self, request: Request, conversation_id: int) -> Response:
        """Take back the text that you sent too late for its run."""
        return Response({"text": steering.take_back(conversation_for(self.user, conversation_id), self.user)})


class StepView(View):
    @extend_schema(responses=shapes.OpenedStep)
    def get(self, request: Request, step_id: int) -> Response:
        """A tool's input and result."""
        step = get_object_or_404(Step, pk=step_id, run__team__members=self.user)
        if step.private and step.run.asker_id != self.user.pk:
            raise NotAllowed(_("This came from a source that the asker switched on, so only they can open it."))
        return Response(shapes.OpenedStep(step).data)


class DecisionView(View):
    @extend_schema(request=shapes.Decision, responses={204: None})
    def post(self, request: Request, step_id: int) -> Response:
        """Allow or decline a tool whose step is waiting."""
        step = get_object_or_404(Step, pk=step_id, run__team__members=self.user)
        approvals.require_decider(self.user, step.run)
        approvals.decide(step, allows=self.read(shapes.Decision)["allow"], by=self.user)
        return Response(status=204)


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
        """Give back this answer's question, and close its proposal if you asked it or may change its server."""
        answers = Message.objects.filter(conversation__team__members=self.user, question__isnull=False)
        answer = get_object_or_404(answers, pk=message_id)
        return Response({"text": proposals.ask_again(answer, by=self.user)})


class ReviewView(View):
    @extend_schema(request=GraphOnScreen, responses=shapes.ReviewShape)
    def post(self, request: Request, proposal_id: int) -> Response:
        """What the proposal would do to the graph on screen. Nothing is saved."""
        proposal = proposal_for(self.user, proposal_id)
        return Response(reviews.describe_review(proposal, self.read(GraphOnScreen)["graph"], self.user))


class ApplyView(View):
    @extend_schema(request=VersionedGraph, responses=VersionedGraph)
    def post(self, request: Request, proposal_id: int) -> Response:
        """Save the graph on screen, with the proposal, as a new version. If `version` is stale, the answer is 409."""
        proposal = proposal_for(self.user, proposal_id)
        body = self.read(VersionedGraph)
        graph = proposals.apply_proposal(proposal, body["graph"], based_on=body["version"], by=self.user)
        return Response({"version": reviews.graph_of(proposal).version, "graph": graph.as_json()})


class DiscardView(View):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, proposal_id: int) -> Response:
        proposals.discard(proposal_for(self.user, proposal_id), by=self.user)
        return Response(status=204)
