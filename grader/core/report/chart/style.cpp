#include "grader/core/report/chart/chart.hpp"

namespace strand::chart {

// The colours follow Okabe and Ito's set for colour-blind readers, darkened for a light ground and
// lightened for a dark one. The heat scale varies in lightness alone.
std::string_view style() {
    return R"(
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --faint: #57606a; --rule: #dde1e6;
  --c0: #0072b2; --c1: #d55e00; --c2: #009e73; --c3: #b8609a; --c4: #c28500; --c5: #3a9fd8;
  --c6: #4a3f8f; --c7: #7d7a14;
  --h0: #f3f4f6; --h1: #d3e5f5; --h2: #a3c8e8; --h3: #6ba6d6; --h4: #2470ad; --h5: #0b4378; }
@media (prefers-color-scheme: dark) {
  :root { --paper: #171b21; --ink: #e6e9ee; --faint: #a0a9b4; --rule: #343b45;
    --c0: #4aa8f0; --c1: #f5833a; --c2: #2fc79b; --c3: #e293c4; --c4: #f0b93a; --c5: #a5dcf7;
    --c6: #a79bf2; --c7: #d6d25a;
    --h0: #20252c; --h1: #1d3a56; --h2: #23527d; --h3: #2a69a3; --h4: #6db1e8; --h5: #b9dcf8; } }
.chart { font: 12px system-ui, sans-serif; }
.chart text { fill: var(--ink); }
.chart .title { font-size: 14px; font-weight: 600; }
.chart .faint { fill: var(--faint); }
.chart .middle { text-anchor: middle; }
.chart .end { text-anchor: end; }
.chart text.bold { font-weight: 600; }
.chart text.inverse { fill: var(--paper); }
.chart text.halo { paint-order: stroke; stroke: var(--paper); stroke-width: 4; stroke-linejoin: round; }
.chart rect, .chart path { fill: var(--colour); }
.chart path { stroke: var(--paper); }
.chart polyline { fill: none; stroke: var(--colour); stroke-width: 1.75; stroke-linejoin: round; }
.chart polyline.bold { stroke-width: 3; }
.chart polyline.guide { stroke-width: 1.25; stroke-dasharray: 5 4; }
.chart polyline.grid { stroke: var(--rule); stroke-width: 1; }
.chart .paper { --colour: var(--paper); } .chart .ink { --colour: var(--ink); }
.chart .guide { --colour: var(--faint); } .chart rect.guide { opacity: .5; }
.c0 { --colour: var(--c0); } .c1 { --colour: var(--c1); } .c2 { --colour: var(--c2); }
.c3 { --colour: var(--c3); } .c4 { --colour: var(--c4); } .c5 { --colour: var(--c5); }
.c6 { --colour: var(--c6); } .c7 { --colour: var(--c7); }
.h0 { --colour: var(--h0); } .h1 { --colour: var(--h1); } .h2 { --colour: var(--h2); }
.h3 { --colour: var(--h3); } .h4 { --colour: var(--h4); } .h5 { --colour: var(--h5); }
)";
}

std::string svg_file(std::string drawing) {
    if (drawing.empty()) {
        return drawing;
    }
    return drawing.insert(drawing.find('>') + 1, "<style>" + std::string(style()) + "</style>");
}

}  // namespace strand::chart
