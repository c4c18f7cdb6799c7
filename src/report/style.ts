export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --ink: #1f2328; --faint: #59636e; --rule: #d8dee4; --well: #f4f6f8;
  --green: #116329; --red: #b3202c; --amber: #7d4e00; --blue: #0757b8 }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171c; --ink: #e6e9ed; --faint: #9ba5b1; --rule: #30363f; --well: #1d222a;
    --green: #62d184; --red: #ff8f88; --amber: #e6b650; --blue: #7cb8ff }
}
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word }
main { max-width: 64rem; margin: auto; padding: 2rem 1.25rem 4rem }
h1 { margin: 0; font-size: 1.7rem; line-height: 1.25 }
h1 ~ h1 { margin-top: 3rem; padding-top: 2rem; border-top: 1px solid var(--rule) }
h2 { margin: 2.25rem 0 .75rem; font-size: 1.2rem }
h3 { margin: 1.25rem 0 .4rem; font-size: 1rem }
ul { margin: .4rem 0; padding-left: 1.25rem }
code, pre { background: var(--well); border-radius: 6px; font: 13px/1.5 ui-monospace, monospace }
code { padding: .2em .45em }
pre { margin: .5rem 0; padding: .75rem 1rem; white-space: pre-wrap }
.aside { color: var(--faint); font-size: .87rem }
.verdict .badge { margin-right: .35em }
.badge { --hue: var(--faint); padding: .15em .65em; border-radius: 1em; color: var(--hue); font-size: .85rem; font-weight: 600;
  background: color-mix(in srgb, var(--hue) 13%, transparent); white-space: nowrap }
.done, .completed, .passed { --hue: var(--green) }
.blocked, .failed { --hue: var(--red) }
.held, .waiting, .incomplete, .interrupted { --hue: var(--amber) }
.running { --hue: var(--blue) }
.scrolls { overflow-x: auto }
table { width: 100%; border-collapse: collapse }
th, td { padding: .55rem .6rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: baseline }
th { color: var(--faint); font-size: .8rem; font-weight: 600 }
tr > :first-child { min-width: 13rem; padding-left: 0; overflow-wrap: anywhere }
tr > :last-child { padding-right: 0 }
.figure { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
@media (width < 40rem) {
  thead, td:empty { display: none }
  tr { display: flex; flex-wrap: wrap; gap: .15rem .9rem; align-items: baseline; padding: .6rem 0; border-bottom: 1px solid var(--rule) }
  td { padding: 0; border: 0 }
  td:first-child { flex-basis: 100% }
  td[data-name]::before { content: attr(data-name) " "; color: var(--faint); font-size: .8rem }
}
.pictures { display: grid; grid-template-columns: repeat(auto-fit, minmax(16rem, 1fr)); gap: 1rem; }
figure { margin: 0; }
figure img { width: 100%; border: 1px solid #8884; border-radius: 6px; }
`;
