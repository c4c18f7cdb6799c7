import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { CurrentRoute } from "./route.ts";

/** A decision that a person has not sent yet. It outlives its form, which goes when a panel closes. */
export interface Draft {
  text: string;
  /** The id of the question, block or proposal that was on show when it was begun. */
  answers?: string;
}

type Subject = string;
type ByPlan = Record<string, ReadonlyMap<Subject, Draft>>;

const AllDrafts = createContext<[ByPlan, (change: (all: ByPlan) => ByPlan) => void]>([{}, () => {}]);

export const Drafts = ({ children }: { children: ComponentChildren }) => (
  <AllDrafts.Provider value={useState<ByPlan>({})}>{children}</AllDrafts.Provider>
);

/** The subject of the draft about a discovery or a plan. Any other is a task's id, or `gate`. */
export const PROPOSAL = "";

/** The drafts for the plan on show, and a function that replaces or removes one. */
export function useDrafts(): [ReadonlyMap<Subject, Draft>, (subject: Subject, draft?: Draft) => void] {
  const { plan = "" } = useContext(CurrentRoute);
  const [all, change] = useContext(AllDrafts);
  const setDraft = (subject: Subject, draft?: Draft) =>
    change((before) => {
      const drafts = new Map(before[plan]);
      if (draft) drafts.set(subject, draft);
      else drafts.delete(subject);
      return { ...before, [plan]: drafts };
    });
  return [all[plan] ?? new Map(), setDraft];
}
