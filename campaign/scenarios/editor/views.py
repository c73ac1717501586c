"""The editor's two pages. The form carries the file's text, so each can lead to the other."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import signed_in
from campaign.scenarios import selectors, services
from campaign.scenarios.battlefields.drawing import scenario_on
from campaign.scenarios.battlefields.selectors import battlefield_owned
from campaign.scenarios.editor.outline import Outline
from campaign.scenarios.forms import USUAL_GROUND, GroundForm, ScenarioForm
from campaign.scenarios.ground import starter_text
from campaign.scenarios.models import WrittenScenario
from campaign.scenarios.views import sheet_of
from core.errors import RefusedError
from core.pages import posted
from rules.scenarios import ScenarioError

Save = Callable[[ScenarioForm, str], WrittenScenario]


def create(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)

    def save(form: ScenarioForm, text: str) -> WrittenScenario:
        data = form.cleaned_data
        return services.scenario_create(
            owner=user, text=text, shared=data["shared"], uuid=data["uuid"]
        )

    initial = {} if request.method == "POST" else {"text": _text_to_start_from(request)}
    return Editor(request, initial, save).respond()


def _text_to_start_from(request: HttpRequest) -> str:
    if source := request.GET.get("from"):
        return selectors.entry_seen(signed_in(request), source).text
    if source := request.GET.get("battlefield"):
        drawn = battlefield_owned(signed_in(request), source)
        return scenario_on(drawn.name, drawn.drawing)
    ground = GroundForm({**USUAL_GROUND, **request.GET.dict()})
    return starter_text(**(ground.cleaned_data if ground.is_valid() else USUAL_GROUND))


def edit(request: HttpRequest, uuid: UUID) -> HttpResponse:
    own = selectors.written_owned(signed_in(request), uuid)

    def save(form: ScenarioForm, text: str) -> WrittenScenario:
        data = form.cleaned_data
        try:
            return services.scenario_update(
                own, text=text, shared=data["shared"], revision=data["revision"]
            )
        except RefusedError:
            form.retype("revision", own.revision)  # once warned, they may save over it
            raise

    initial = {"text": own.text, "shared": own.shared, "revision": own.revision}
    return Editor(request, initial, save, own).respond()


class Editor:
    """One request. A button named `as` or `check` shows the scenario again, and keeps nothing."""

    def __init__(
        self,
        request: HttpRequest,
        initial: dict[str, Any],
        save: Save,
        own: WrittenScenario | None = None,
    ) -> None:
        self.request, self.save = request, save
        self.form = ScenarioForm(posted(request), request.FILES or None, initial=initial)
        self.outline: Outline | None = None
        self.context: dict[str, Any] = {"form": self.form, "own": own}

    def respond(self) -> HttpResponse:
        try:
            if not self.form.is_bound:
                if self.request.GET.get("as") != "text":
                    self.outline = Outline(self.form.initial["text"])
            elif self.form.is_valid() and (saved := self._act()):
                messages.success(self.request, f"Saved {saved}.")
                return redirect(saved)
        except ScenarioError as error:
            faults = map(_placed, error.faults)
            outline = self.outline
            self.context["faults"] = [f for f in faults if not (outline and outline.take(*f))]
        except RefusedError as refusal:
            self.form.add_error(None, refusal.message)
        if not self.outline:
            return render(self.request, "scenarios/edit_text.html", self.context)
        context = self.context | sheet_of(self.outline.entry)
        context["side_parts"] = zip(self.outline.sides, context["sides"], strict=True)
        return render(self.request, "scenarios/edit.html", context | {"outline": self.outline})

    def _act(self) -> WrittenScenario | None:
        sent, text = self.request.POST, self.form.scenario_text()
        if "outline" in sent:
            self.outline = Outline(text, sent)
            if self.outline.has_errors:
                return None
            text = self.outline.revised()
        if sent.get("as") == "text":
            self.outline = None
        elif sent.get("as") == "form":
            self.outline = Outline(text)
            self.context["is_checked"] = True
        elif "check" in sent:
            self.context |= sheet_of(services.scenario_check(text))
        else:
            return self.save(self.form, text)
        self.form.retype("text", text)
        return None


def _placed(fault: str) -> tuple[str, str]:
    """A fault's place, if it has one, and what is wrong there."""
    place, colon, wrong = fault.partition(": ")
    return (place, wrong) if colon and " " not in place.split('"')[0] else ("", fault)
