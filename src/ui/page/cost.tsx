import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { Usage } from "../../core/agent.ts";
import { dollars } from "../../report/figures.ts";
import type { PlanView } from "../api.ts";
import { ROUND_TIMES } from "./clock.ts";
import { Empty, Prose } from "./marks.tsx";
import { useTaskLink } from "./route.ts";
import { exactly } from "./timeline.tsx";

interface Measure {
  name: string;
  of(usage: Usage): number;
  format(amount: number): string;
}

const MONEY: Measure = { name: "Cost", of: ({ usd }) => usd ?? 0, format: dollars };
const TOKENS: Measure = {
  name: "Tokens",
  of: ({ input, cached, output }) => input + cached + output,
  format: new Intl.NumberFormat("en", { notation: "compact" }).format,
};
const HEIGHT = 240;

export function Cost({ view }: { view: PlanView }) {
  const { usage, tasks } = view.status;
  const linkOf = useTaskLink();
  const measure = [MONEY, TOKENS].find(({ of }) => of(usage) > 0);
  if (!measure) return <Empty text="No agent has reported a cost, or any tokens." />;
  const { of, format } = measure;
  const costliest = tasks.filter((task) => of(task.usage) > 0).sort((one, other) => of(other.usage) - of(one.usage));
  const most = costliest[0] ? of(costliest[0].usage) : 1;
  return (
    <section aria-label="Cost">
      <h2 class="phase">{measure.name}, over the time that pawl ran</h2>
      <Chart timeline={view.timeline} measure={measure} />
      {costliest.length > 0 && <h2 class="phase">The costliest tasks</h2>}
      {costliest.slice(0, 10).map(({ id, title, usage }) => (
        <a key={id} class="share" {...linkOf(id)}>
          <span class="clipped">
            <span class="id">{id}</span> <Prose text={title} />
          </span>
          <span class="meter" style={{ width: `${(100 * of(usage)) / most}%` }} />
          <span>{format(of(usage))}</span>
        </a>
      ))}
    </section>
  );
}

function Chart({ timeline, measure }: { timeline: PlanView["timeline"]; measure: Measure }) {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = holder.current;
    if (!element) return;
    const calls = timeline.spans.flatMap(({ to, usage }) => (usage ? { to, usage } : [])).sort((a, b) => a.to - b.to);
    let total = 0;
    const totals = calls.map(({ usage }) => (total += measure.of(usage)));
    const data: uPlot.AlignedData = [
      [0, ...calls.map(({ to }) => to), timeline.last.ms],
      [0, ...totals, total],
    ];
    const chart = new uPlot(optionsFor(element, measure), data, element);
    const sizes = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height: HEIGHT }));
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    sizes.observe(element);
    scheme.onchange = () => chart.redraw();
    return () => {
      scheme.onchange = null;
      sizes.disconnect();
      chart.destroy();
    };
  }, [timeline, measure]);
  return <div class="chart" ref={holder} role="img" aria-label={`${measure.name} over time`} />;
}

function optionsFor(element: HTMLElement, { name, format }: Measure): uPlot.Options {
  const colour = (token: string) => () => getComputedStyle(element).getPropertyValue(token);
  const font = `12px ${getComputedStyle(element).fontFamily}`;
  const axis = {
    stroke: colour("--faint"),
    font,
    ticks: { show: false },
    grid: { stroke: colour("--line"), width: 1 },
  };
  const orDash = (words: (value: number) => string) => (_: uPlot, value: number | null) =>
    value === null ? "–" : words(value);
  return {
    width: element.clientWidth,
    height: HEIGHT,
    scales: { x: { time: false } },
    cursor: { y: false, drag: { x: false } },
    axes: [
      { ...axis, grid: { show: false }, size: 30, space: 80, incrs: ROUND_TIMES, values: (_, at) => at.map(exactly) },
      { ...axis, size: 60, space: 44, values: (_, amounts) => amounts.map(format) },
    ],
    series: [
      { label: "After", value: orDash((ms) => exactly(Math.round(ms / 1000) * 1000)) },
      {
        label: name,
        value: orDash(format),
        stroke: colour("--accent"),
        fill: colour("--accent-wash"),
        width: 2,
        points: { show: false },
        paths: uPlot.paths.stepped?.({ align: 1 }),
      },
    ],
  };
}
