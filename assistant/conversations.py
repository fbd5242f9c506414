from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from assistant.changes import announce_rereading
from assistant.models import Conversation, Message, Proposal
from commands.agents import first_agent
from commands.models import Agent
from tomori.core.errors import Conflict, NotAllowed
from tomori.core.push import announce
from tomori.servers.access import may_edit
from tomori.teams.models import Team, User


def conversation_for(user: User, conversation_id: int) -> Conversation:
    return get_object_or_404(
        Conversation.objects.select_related("team", "agent"), pk=conversation_id, team__members=user
    )


def agent_of(conversation: Conversation) -> Agent:
    return conversation.agent or first_agent(conversation.team)


def start_of_last(conversation: Conversation, count: int | None) -> int:
    """The id of the first of the conversation's last `count` questions, or 0 if it has no more than `count`."""
    questions = conversation.messages.filter(kind=Message.Kind.QUESTION).reverse().values_list("pk", flat=True)
    ids = list(questions[count - 1 : count + 1]) if count else []
    return ids[0] if len(ids) == 2 else 0


def lock_team(team_id: int) -> None:
    """Until the transaction ends, nobody else starts a run or deletes a conversation for this team."""
    Team.objects.select_for_update(no_key=True).get(pk=team_id)


def announce_list(team_id: int, *, deleted: int | None = None) -> None:
    """Tells pages that a conversation was made, named or deleted."""
    announce(team_id, "conversations", deleted=deleted)


def start_conversation(team: Team, agent: Agent | None = None) -> Conversation:
    conversation = team.conversations.create(agent=agent)
    announce_list(team.pk)
    return conversation


@transaction.atomic
def choose_agent(conversation: Conversation, agent: Agent) -> None:
    lock_team(conversation.team_id)
    if conversation.messages.exists():
        raise Conflict(_("A conversation keeps its agent once it has begun. Start a new one for another agent."))
    Conversation.objects.filter(pk=conversation.pk).update(agent=agent)
    announce_rereading(conversation.team_id)


@transaction.atomic
def ensure_conversation(team: Team) -> None:
    lock_team(team.pk)
    if not team.conversations.exists():
        start_conversation(team)


def may_close(user: User, proposal: Proposal) -> bool:
    question, saved = proposal.message.question, proposal.graph
    is_asker = question is not None and question.author_id == user.pk
    # Nobody can apply a proposal whose graph is gone, or whose server has left the team.
    if saved is None or saved.server.team_id != proposal.message.conversation.team_id:
        return True
    return is_asker or may_edit(user, saved.server)


@transaction.atomic
def delete_conversation(conversation: Conversation, *, by: User) -> None:
    lock_team(conversation.team_id)
    if not conversation.team.conversations.exclude(pk=conversation.pk).exists():
        raise Conflict(_("A team's last conversation cannot be deleted."))
    if conversation.runs.filter(active=True).exists():
        raise Conflict(_("The assistant is working in this conversation. Wait for it, or stop it first."))
    waiting = Proposal.objects.filter(message__conversation=conversation, state=Proposal.State.OPEN)
    related = ("message__question", "message__conversation", "graph__server__team")
    if not all(may_close(by, proposal) for proposal in waiting.select_related(*related)):
        raise NotAllowed(_("This conversation holds a teammate's open proposal for a server that you may not change."))
    announce_list(conversation.team_id, deleted=conversation.pk)
    conversation.delete()
