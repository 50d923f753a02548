/// \file
/// The look of every page. It builds on the colours of chart::style().
#pragma once

#include <string_view>

namespace strand {

inline constexpr std::string_view page_style = R"(
:root { --ground: #f5f6f8; --good: #176f38; --bad: #b3261e; --open: #7d5800;
  --good-tint: #e2f4e8; --bad-tint: #fdeae8; --open-tint: #fcf2d6;
  --mono: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
@media (prefers-color-scheme: dark) {
  :root { --ground: #0f1216; --good: #6fd38f; --bad: #ff9a92; --open: #e8c15a;
    --good-tint: #15301f; --bad-tint: #3c1d1c; --open-tint: #332a12; } }
* { box-sizing: border-box; }
body { margin: 0; background: var(--ground); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 68rem; margin: 0 auto; padding: 1.5rem .75rem 4rem; overflow-wrap: break-word; }
h1 { font-size: 1.7rem; line-height: 1.2; margin: .5rem 0 .25rem; }
h2 { font-size: 1.25rem; margin: 2.25rem 0 .5rem; }
h3 { font-size: 1rem; margin: 1.5rem 0 .5rem; }
p { margin: .5rem 0; max-width: 50rem; }
a { color: var(--c0); }
code, pre { font: 13px/1.45 var(--mono); tab-size: 4; }
pre { margin: .5rem 0; padding: .75rem; white-space: pre-wrap; overflow-wrap: anywhere; }
pre.unwrapped { white-space: pre; overflow-x: auto; }
summary { cursor: pointer; padding: .3rem 0; }
.subtitle, .aside { color: var(--faint); }
.note { white-space: pre-wrap; border-left: 3px solid var(--rule); padding-left: .75rem; }
.note.open { border-color: var(--tone); }
pre, .card, .table, .listing, .chart { background: var(--paper); border: 1px solid var(--rule); border-radius: 8px; }

.good { --tone: var(--good); --tint: var(--good-tint); }
.bad { --tone: var(--bad); --tint: var(--bad-tint); }
.open { --tone: var(--open); --tint: var(--open-tint); }
.badge { color: var(--tone); background: var(--tint); border-radius: 1em; padding: .1em .6em;
  font-size: .9em; font-weight: 600; white-space: nowrap; }
.card { margin: 1rem 0; padding: .75rem 1rem; border-left: 5px solid var(--tone); }
.card h3 { margin-top: .25rem; }
.card pre { background: var(--ground); border: 0; }
.outcome { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 2rem; font-size: 1.5rem; font-weight: 600; }
.outcome strong { color: var(--tone); font-weight: inherit; }
.meter { display: flex; gap: 3px; margin: .5rem 0; }
.meter span { height: .6rem; border-radius: 3px; background: linear-gradient(90deg, var(--good) var(--share), var(--rule) 0); }

.table { margin: .75rem 0; overflow-x: auto; }
td:first-child:nth-last-child(2) { width: 8rem; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .75rem; text-align: left; vertical-align: baseline; }
th { color: var(--faint); font-weight: 600; vertical-align: bottom; }
td { border-top: 1px solid var(--rule); white-space: nowrap; }
td.prose { white-space: normal; min-width: 9rem; overflow-wrap: anywhere; }
.number { text-align: right; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(22rem, 100%), 1fr)); gap: .75rem;
  align-items: start; margin: .75rem 0; }
.chart { width: 100%; max-width: 34rem; height: auto; break-inside: avoid; }

.listing { margin: .5rem 0; overflow: hidden; font: 12.5px/1.5 var(--mono); }
.line { display: flex; }
.line > span { flex: 0 0 6.1em; padding-right: .6em; text-align: right; }
.line > .place { flex-basis: 3.3em; color: var(--faint); }
.line > .sectors { flex-basis: 7em; background: linear-gradient(270deg, var(--h2) var(--share, 0%), transparent 0); }
.line > code { flex: 1; min-width: 0; padding-left: .75em; border-left: 1px solid var(--rule); font: inherit;
  white-space: pre-wrap; overflow-wrap: anywhere; }
.line > .comment { color: var(--faint); }
.line.head { align-items: end; padding: .4em 0; border-bottom: 1px solid var(--rule); color: var(--faint); }
.line.head > code { border: 0; color: var(--ink); font-weight: 600; }
.line.bad, .line.open, .remark { background: var(--tint); }
.line.bad, .remark { box-shadow: inset 4px 0 var(--tone); }
.line.bad { font-weight: 600; scroll-margin-top: 30vh; }
.remark { padding: 0 .75rem .3rem; color: var(--tone); font: 13px/1.5 system-ui, sans-serif; }
.listing summary { padding: .1rem .75rem; background: var(--ground); color: var(--faint); font: 12px/1.8 system-ui, sans-serif; }

@media (min-width: 50rem) { .charts { grid-template-columns: 1fr 1fr; } }
@media (max-width: 44rem) {
  th, td { padding: .35rem .4rem; }
  .line { flex-wrap: wrap; font-size: 11px; }
  .line > code { flex-basis: calc(100% - 4em); padding-left: 2.75em; text-indent: -2em; }
  .line > span:not(.place) { order: 1; flex: none; margin-left: 1em; background: none; color: var(--c0); }
  .line > span:empty, .line.head > span { display: none; }
  .line > span.sectors { margin-left: 4.1em; }
  .sectors::after { content: " sectors"; }
  .excess::after { content: " the ideal"; }
  .conflicts::after { content: " conflicts"; } }
@media print { * { print-color-adjust: exact; } }
)";

}  // namespace strand
