from functools import cached_property
from pathlib import PurePath
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from commands.agents import first_agent
from commands.builtin import BUILTIN_SKILLS
from commands.models import MAX_DESCRIPTION, MAX_NAME, Agent, Skill
from commands.skill_files import MAX_COMMANDS, BadSkillFile, CommandText, SkillText, command_name, read_skill
from commands.tools import MAX_RESULT
from tomori.core.text import grouped
from tomori.saving.forms import MergingForm, started_from
from tomori.teams.models import Team
from tomori.web.forms import posted
from tomori.web.pages import SignedInRequest

MAX_INSTRUCTIONS = 8000


class NameField(forms.CharField):
    """“/Weekly report” is taken as weekly-report."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_NAME, **options)

    def clean(self, value: Any) -> str:
        if name := command_name(super().clean(value)):
            return name
        raise forms.ValidationError(gettext("Use Latin letters, digits and hyphens."))


class LineField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())


class TextField(forms.CharField):
    def __init__(self, *, rows: int, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": rows}), **options)


def agents_field(team: Team) -> forms.Field:
    first_agent(team)
    return forms.ModelMultipleChoiceField(
        team.agents.all(), label=_("Attach to"), required=False, widget=forms.CheckboxSelectMultiple
    )


class AgentForm(MergingForm, forms.ModelForm[Agent]):
    name = LineField(label=_("Name"), max_length=80)
    instructions = TextField(
        label=_("Instructions"),
        rows=7,
        max_length=MAX_INSTRUCTIONS,
        help_text=_("Its job, its tone and your house rules. They are sent with every question."),
    )
    builtin_skills = forms.MultipleChoiceField(
        label=_("Built-in skills"), required=False, widget=forms.CheckboxSelectMultiple
    )
    skills = forms.ModelMultipleChoiceField(
        Skill.objects.none(), label=_("Your team's skills"), required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Agent
        fields = ["name", "instructions", "builtin_skills", "skills"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        fields: dict[str, Any] = self.fields
        fields["builtin_skills"].choices = [
            (key, f"{skill.name} ({' '.join(f'/{each.name}' for each in skill.commands)})")
            for key, skill in BUILTIN_SKILLS.items()
        ]
        fields["skills"].queryset = own = self.instance.team.skills.only("name", "team")
        if not own:
            fields["skills"].help_text = _("None yet. Write or import one in the Agent Builder.")


class SkillForm(MergingForm, forms.Form):
    name = NameField(label=_("Name"))
    description = LineField(label=_("What it is for"), max_length=MAX_DESCRIPTION)
    instructions = TextField(
        label=_("Instructions for all its commands"),
        rows=6,
        help_text=_("The model reads these, then the command's own, up to %(limit)s characters in all."),
    )

    def __init__(self, *args: Any, team: Team, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["instructions"].help_text %= {"limit": grouped(MAX_RESULT)}
        self.fields["agents"] = agents_field(team)


class CommandForm(MergingForm, forms.Form):
    name = NameField(label=_("Command"), help_text=_("What is typed after the slash."))
    description = LineField(
        label=_("What it does"),
        max_length=MAX_DESCRIPTION,
        help_text=_("Shown in the list. The agent also reads it to decide when to use the command."),
    )
    instructions = TextField(label=_("Instructions"), rows=4)


class BaseCommandForms(forms.BaseFormSet[CommandForm]):
    """Matches each row to a command by its original name, since a teammate may have added or removed other commands."""

    def __init__(self, request: SignedInRequest, stored: list[CommandText]) -> None:
        super().__init__(posted(request), initial=[vars(each) for each in stored], prefix="commands")
        self.request, self.stored = request, {each.name: each for each in stored}

    @cached_property
    def bases(self) -> list[dict[str, Any]]:
        return [
            started_from(self.data, f"{self.add_prefix(row)}-started_from") for row in range(self.total_form_count())
        ]

    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        if index is None or not self.bases[index]:
            return {"request": self.request}
        base = self.bases[index]
        stored = self.stored.get(str(base.get("name")))
        # A command that is gone counts as unchanged here, and `clean` asks about it if it was edited.
        return {"request": self.request, "initial": vars(stored) if stored else base}

    def commands(self) -> list[CommandText]:
        kept = [
            CommandText(typed["name"], typed["description"], typed["instructions"])
            for form in self.forms
            if (typed := form.cleaned_data) and not typed.get("DELETE")
            if form.has_changed() or not self._is_gone(form)
        ]
        on_the_page = {str(form.initial.get("name")) for form in self.forms}
        return [*kept, *(each for name, each in self.stored.items() if name not in on_the_page)]

    def _is_gone(self, form: CommandForm) -> bool:
        return bool(form.initial.get("name")) and str(form.initial["name"]) not in self.stored

    def _ask_about_removals(self) -> None:
        for form, base in zip(self.forms, self.bases, strict=True):
            name = {"name": form.initial.get("name")}
            if form.cleaned_data.get("DELETE"):
                if base and base != form.stored:
                    message = gettext("/%(name)s changed while you were editing. Save again to delete it anyway.")
                    raise forms.ValidationError(message % name)
            elif self._is_gone(form) and form.has_changed():
                form.stored = dict.fromkeys(form.stored, "")
                message = gettext("/%(name)s was deleted or renamed while you were editing. Save again to add it back.")
                raise forms.ValidationError(message % name)

    def clean(self) -> None:
        if any(self.errors):
            return
        self._ask_about_removals()
        names = [each.name for each in self.commands()]
        if not 0 < len(names) <= MAX_COMMANDS:
            raise forms.ValidationError(gettext("A skill has from 1 to %(limit)d commands.") % {"limit": MAX_COMMANDS})
        if repeated := [name for name in names if names.count(name) > 1]:
            raise forms.ValidationError(gettext("Two commands are called /%(name)s.") % {"name": repeated[0]})


CommandForms: Any = forms.formset_factory(CommandForm, BaseCommandForms, can_delete=True, can_delete_extra=False)


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class SkillFilesField(forms.Field):
    widget = SeveralFiles({"accept": ".md,text/markdown"})

    def to_python(self, value: Any) -> list[SkillText]:
        texts, faults = [], []
        for file in value or ():
            stem = PurePath(file.name).stem
            try:
                texts.append(read_skill(file, default_name="" if stem.upper() == "SKILL" else stem))
            except BadSkillFile as error:
                faults.append(f"{file.name}, {error}")
        if faults:
            raise forms.ValidationError([*faults, gettext("Nothing was imported.")])
        return texts


class ImportForm(forms.Form):
    files = SkillFilesField(  # type: ignore[assignment]
        label=_("SKILL.md files"), help_text=_("Up to 1 MB each. Only their text is read: no script is ever run.")
    )

    def __init__(self, *args: Any, team: Team, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["agents"] = agents_field(team)
