"""A `lab` fence: the lab's first frame and its controls. Its recording is published beside it."""

from html import escape

from _builder.lab_recording import made_ahead, record
from _builder.page import Page
from _builder.vendor.store import with_digest
from _runtime.fences import Fence
from _runtime.lab import Choice, Lab, Seed, Slider, Switch, Text, find
from _runtime.lab.frame import AREAS
from _runtime.lab.settings import Setting

VERSIONS = (
    '<label class="lab-versions" hidden><span>Your own versions</span><select></select></label>'
)


def render(fence: Fence, page: Page) -> str:
    if len(fence.options) != 1 or fence.body.strip():
        page.fail(fence.line, "a lab fence has a name and no body, as in ```lab q.sandbox")
    (name,) = fence.options
    html, files = page.computed(("lab", name), fence.line, lambda: recorded(name, page))
    page.files |= files
    return html


def recorded(name: str, page: Page) -> tuple[str, dict[str, bytes]]:
    """The lab's HTML, and the files that it fetches."""
    lab, files = find(name), {}

    def published(file: str, content: bytes) -> str:
        files[path := with_digest(f"assets/labs/{file}", content)] = content
        return page.url(path)

    first = next(lab.frames()).data()
    recording = published(f"{name}.json", record(lab))
    ahead = f' data-ahead="{published("ahead.txt", made_ahead(lab))}"' if lab.ahead else ""
    main, side, below = (area(which, first[which]) for which in AREAS)
    html = f"""
<section class="lab sketch" id="lab-{name.replace(".", "-")}" tabindex="-1" data-search-exclude
  aria-label="Lab: {escape(lab.title)}" data-lab="{name}" data-recording="{recording}"
  data-speed="{lab.speed}"{" data-autoplay" * lab.autoplay}{ahead}>
<p class="lab-title"><span>Lab</span> {escape(lab.title)}</p>
<div class="lab-stage{" lab-roomy" * lab.roomy}">{main}
<div class="lab-bar needs-js">
<div class="lab-actions">{first["buttons"]}</div>{transport(lab)}</div>
<p class="lab-status" role="status">{escape(first["status"])}</p>
{side}{below}</div>
<form class="lab-settings needs-js" autocomplete="off">{form(lab)}</form>
<div class="lab-foot needs-js">{sharing(lab)}</div>
<div class="lab-messages needs-js"><p class="lab-error" role="alert"></p>
<p class="lab-notice" role="status"></p>
<button type="button" class="button" data-do="undo" hidden>Undo</button>
<div class="lab-python"></div></div>
<noscript><p>This is the lab's first frame. It needs JavaScript to play.</p></noscript>
{layer_rules(lab)}
</section>"""
    return html.strip(), files


def area(which: str, parts: list[str]) -> str:
    inside = "".join(f'<div class="lab-part">{part}</div>' for part in parts)
    return f'<div class="lab-{which}">{inside}</div>'


def layer_rules(lab: Lab) -> str:
    rule = '.lab:has([data-shows="{0}"]:checked) [data-layer="{0}"]{{visibility:visible}}'
    return f"<style>{''.join(map(rule.format, lab.layers))}</style>" if lab.layers else ""


def button(command: str, label: str, style: str = "button") -> str:
    return f'<button type="button" class="{style}" data-do="{command}">{label}</button>'


def transport(lab: Lab) -> str:
    buttons = [button("back", "Back")]
    if lab.speed:
        buttons += [button("step", "Step"), button("play", "Play", "button primary")]
        buttons += [] if lab.endless else [button("skip", "End")]
    buttons.append(button("reset", "Reset"))
    return f'<div class="lab-transport" role="group" aria-label="Playback">{"".join(buttons)}</div>'


def sharing(lab: Lab) -> str:
    if not lab.settings:
        return ""
    return (
        button("defaults", "Default settings", "lab-quiet")
        + button("link", "Copy link", "lab-quiet")
        + '<input class="lab-link" type="text" aria-label="Link to this lab" readonly hidden>'
    )


def form(lab: Lab) -> str:
    controls = [switch(label, f'data-shows="{name}"') for name, label in lab.layers.items()]
    if lab.speed_control:
        controls.append(control("", Slider("Steps a second", lab.speed, 1, 60, 1), "lab-speed"))
    text_last = sorted(lab.settings.items(), key=lambda item: isinstance(item[1], Text))
    controls += [control(f'name="{name}"', setting) for name, setting in text_last]
    if any(isinstance(setting, Text) for setting in lab.settings.values()):
        controls.append(VERSIONS)
    return "".join(controls)


def switch(label: str, attributes: str) -> str:
    box = f'<input type="checkbox" {attributes}>'
    return f'<label class="lab-setting lab-switch">{box}<span>{escape(label)}</span></label>'


def control(name: str, setting: Setting, style: str = "") -> str:
    label = escape(setting.label)
    match setting:
        case Switch():
            return switch(setting.label, name + " checked" * setting.default)
        case Text():
            return text_area(name, setting)
        case Choice():
            options = (
                f'<option value="{escape(value)}">{escape(words)}</option>'
                for value, words in setting.options.items()
            )
            field = f"<select {name}>{''.join(options)}</select>"
        case Slider():
            limits = f'min="{setting.low}" max="{setting.high}" step="{setting.step}"'
            kind = 'type="number" required' if isinstance(setting, Seed) else 'type="range"'
            field = f'<input {kind} {name} {limits} value="{setting.default}">'
            if not isinstance(setting, Seed):
                label += f' <b class="lab-value" aria-hidden="true">{setting.default}</b>'
    html = f'<label class="lab-setting {style}"><span>{label}</span>{field}</label>'
    if isinstance(setting, Slider) and setting.deeper:
        return f'<details class="lab-text"><summary>Go deeper</summary>{html}</details>'
    return html


def text_area(name: str, setting: Text) -> str:
    label = escape(setting.label)
    rows = min(setting.default.count("\n") + 2, 12)
    field = (
        f'<textarea {name} aria-label="{label}" data-limit="{setting.limit}" rows="{rows}"'
        ' wrap="off" spellcheck="false" autocapitalize="off">'
        f"\n{escape(setting.default)}</textarea>"
    )
    if setting.files:
        field += f'<label>Or open a file <input type="file" accept="{setting.files}"></label>'
    return (
        f'<details class="lab-setting lab-text"{"" if setting.folded else " open"}>'
        f"<summary>{label}</summary>{field}</details>"
    )
