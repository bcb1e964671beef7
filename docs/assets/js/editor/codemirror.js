// The editor itself: CodeMirror, set up for short pieces of Python. Loaded on demand.

import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
  isolateHistory,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
  syntaxTree,
} from "@codemirror/language";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { make } from "../elements.js";

// Pygments' names, so that code has the same colours here as in print.
const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: tags.string, class: "s" },
  { tag: tags.comment, class: "c" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
]);

const roles = EditorView.decorations.of(({ state }) => {
  const marks = [];
  syntaxTree(state).iterate({
    enter({ name, from, to }) {
      if (name !== "VariableName") return;
      const [, role] = state.sliceDoc(from, to).match(/^(?:next_)?(state|action|reward)$/) ?? [];
      if (role) marks.push(Decoration.mark({ class: role }).range(from, to));
    },
  });
  return Decoration.set(marks);
});

const blame = StateEffect.define();
const blamedLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const effect = effects.find((each) => each.is(blame));
    if (!effect) return docChanged ? Decoration.none : marks;
    if (!(effect.value >= 1 && effect.value <= newDoc.lines)) return Decoration.none;
    const { from } = newDoc.line(effect.value);
    return Decoration.set(Decoration.line({ class: "cm-blamed" }).range(from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Tab indents only once the reader has typed or clicked here. Otherwise it moves on. */
function tabKey() {
  let typing = false;
  const rest = () => {
    typing = false;
    return false;
  };
  return [
    EditorView.updateListener.of(({ view, docChanged }) => {
      if (view.hasFocus && docChanged) typing = true;
    }),
    EditorView.domEventObservers({
      blur: rest,
      pointerup() {
        typing = true;
      },
    }),
    keymap.of([
      { key: "Escape", run: rest },
      {
        key: "Tab",
        run: (view) => typing && indentMore(view),
        shift: (view) => typing && indentLess(view),
      },
    ]),
  ];
}

let opened = 0;

export function createEditor(element, code, { label = "Python code", onChange, onRun } = {}) {
  const run = () => {
    onRun?.();
    return true;
  };
  const keys = make("p", {
    className: "editor-keys",
    id: `editor-keys-${++opened}`,
    textContent: `${onRun ? "Shift+Enter runs. " : ""}Esc, then Tab, moves on.`,
  });
  const view = new EditorView({
    doc: code,
    extensions: [
      tabKey(),
      keymap.of(onRun ? ["Mod-Enter", "Shift-Enter"].map((key) => ({ key, run })) : []),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      [pythonLanguage, indentUnit.of("    "), indentOnInput(), bracketMatching(), history()],
      [lineNumbers(), roles, syntaxHighlighting(colours), blamedLine],
      EditorView.contentAttributes.of({
        "aria-label": label,
        "aria-describedby": keys.id,
        tabindex: 0,
      }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) onChange?.(state.doc.toString());
      }),
    ],
  });
  const frame = make("div", { className: "editor highlight" }, view.dom);
  element.replaceChildren(frame, keys);
  return {
    getValue: () => view.state.doc.toString(),
    setValue(insert) {
      const changes = { from: 0, to: view.state.doc.length, insert };
      view.dispatch({ changes, annotations: isolateHistory.of("full") });
    },
    focus: () => view.focus(),
    /** Mark the line of an error, until the next edit. With no line, clear the mark. */
    markLine: (line) => view.dispatch({ effects: blame.of(line) }),
  };
}
