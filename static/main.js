// What the first plot needs; deferred.js has the rest. Subscribers run in the order of these calls: first those that
// decide what is visible and which data is in use, and the main plot last.

import { initDrawingCanvas } from "./drawing/canvas.js";
import { initDrawing, resumeDrawing } from "./drawing/drawing.js";
import { initDrawingToolbar } from "./drawing/toolbar.js";
import { initDrawingTools } from "./drawing/tools.js";
import { initEmbed } from "./embed/messages.js";
import { initLessons } from "./lessons/navigation.js";
import { initProvidedModel } from "./notebook/model.js";
import { initNotebook } from "./notebook/transport.js";
import { initLegend } from "./plot/legend.js";
import { initPlot } from "./plot/plot.js";
import { initPointer } from "./plot/pointer.js";
import { initZoom } from "./plot/zoom.js";
import { initPyodide } from "./pyodide/transport.js";
import { initHistory } from "./state/history.js";
import { initStore } from "./state/store.js";
import { initAnnouncer } from "./ui/announcer.js";
import { initControls } from "./ui/controls.js";
import { initLayout } from "./ui/layout.js";
import { initPlayer } from "./ui/player.js";
import { initScores } from "./ui/scores.js";
import { initTheme } from "./ui/theme.js";
import { initLinkedFile } from "./upload/file.js";
import { initFileInput } from "./upload/input.js";
import { initPreview } from "./upload/preview.js";
import { initTablePicker } from "./upload/table-picker.js";

initStore(JSON.parse(document.getElementById("config")?.textContent ?? ""));
initHistory();
initNotebook();

initTheme();
initLayout();
initControls();
initPlayer();
initScores();
initAnnouncer();
initProvidedModel();

const plot = initPlot();
initLegend();
initPointer();
initZoom();

initDrawing();
initDrawingToolbar();
initDrawingTools(initDrawingCanvas());

const linkedFileLookup = initLinkedFile();
const openPreview = initPreview();
initFileInput(openPreview);
initTablePicker(openPreview, resumeDrawing);

initEmbed();
initPyodide(plot.showResult);

// The link's file and the link's lesson each decide what the first plot shows.
await Promise.all([linkedFileLookup, initLessons()]);
plot.start();
