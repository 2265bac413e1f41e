import L from "leaflet";
import type { Geometry, LatLon } from "../api/generated";
import { insertVertex, keyOf, moveVertices, pathsOf, rings, vertexAt, vertices } from "../lib/geometry";
import { pick } from "../lib/picking";
import type { Chart } from "../map/chart";
import { handle, spots, type Spot } from "../map/handles";
import { snapper } from "../map/snap";
import {
  currentMission,
  editGeometry,
  onlyFeature,
  onlyIndex,
  remove,
  selectFeatures,
  selectVertices,
  useEditor,
} from "../state/editor";
import { useSketch } from "../state/sketch";

/** A larger mission is replanned when the point is dropped, so that the drag itself stays smooth. */
const MOST_LIVE_VERTICES = 1000;

const pickedVertices = () => useEditor.getState().selection.vertices;

/** One drag of a handle, which is one step to undo. */
function startDrag(chart: Chart, index: number, { path, look }: Spot) {
  const gesture = Symbol();
  if (look === "middle") editGeometry(index, (shape) => insertVertex(shape, path), gesture);
  if (look !== "vertex picked") selectVertices([path]);
  const { features } = currentMission();
  const geometry = features[index]?.geometry;
  const snap = snapper(chart, features.toSpliced(index, 1));
  const live = features.reduce((sum, { geometry }) => sum + vertices(geometry).length, 0) <= MOST_LIVE_VERTICES;
  const ring = (geometry && rings(geometry)[path.ring]) ?? [];
  const band = L.polyline([], { className: "sketch", pane: "sketch", interactive: false }).addTo(chart.map);
  const carried = pickedVertices();
  let to: LatLon | undefined;

  function apply() {
    const moved = to && geometry && moveVertices(geometry, carried, path, to);
    if (moved) editGeometry(index, () => moved, gesture);
  }

  return {
    /** Gives back where the handle belongs. */
    move(pointer: L.LatLng, keys: MouseEvent): L.LatLng {
      to = snap(pointer, keys).at;
      if (live) apply();
      else band.setLatLngs([ring[path.index - 1] ?? to, to, ring[path.index + 1] ?? to].map(chart.place));
      return chart.place(to);
    },
    end() {
      band.remove();
      if (!live) apply();
    },
  };
}

/** Selects the selected shape's points that lie in the box, or else the shapes that do. */
function selectWithin(chart: Chart, box: L.LatLngBounds) {
  const inside = (place?: LatLon) => place !== undefined && box.contains(chart.place(place));
  const geometry = onlyFeature(useEditor.getState())?.geometry;
  const paths = geometry ? pathsOf(geometry).filter((path) => inside(vertexAt(geometry, path))) : [];
  const { features } = currentMission();
  if (paths.length > 0) selectVertices(paths);
  else selectFeatures(features.flatMap((feature, index) => (vertices(feature.geometry).some(inside) ? index : [])));
}

/** Leaflet leaves a drag with Shift alone, so it can draw a box. */
function dragBox(chart: Chart, from: L.LatLng, onEnd: () => void) {
  const box = L.rectangle(L.latLngBounds(from, from), { className: "sketch box", pane: "sketch", interactive: false });
  const over = new AbortController();
  const stretch = (event: MouseEvent) =>
    box.setBounds(L.latLngBounds(from, chart.map.mouseEventToLatLng(event))).addTo(chart.map);
  const finish = () => {
    over.abort();
    if (chart.map.hasLayer(box)) selectWithin(chart, box.getBounds());
    box.remove();
    onEnd();
  };
  addEventListener("mousemove", stretch, over);
  addEventListener("mouseup", finish, over);
}

/**
 * Lets the pointer select and reshape. It follows the store itself, because the handle in the user's hand must
 * outlive the edits that it makes.
 */
export function followSelection(chart: Chart) {
  const group = L.layerGroup().addTo(chart.map);
  const container = chart.map.getContainer();
  let held = false;

  /** After the click that ends a drag, which may land on the map. */
  const release = () =>
    setTimeout(() => {
      held = false;
      container.classList.remove("reshaping");
      draw();
    });

  function liveHandle(index: number, geometry: Geometry, spot: Spot): L.Marker {
    const marker = handle(spot, geometry);
    const { path, look } = spot;
    let drag: ReturnType<typeof startDrag> | undefined;
    return marker
      .on("click", ({ originalEvent }) => {
        if (look === "middle") editGeometry(index, (shape) => insertVertex(shape, path));
        selectVertices(
          look === "middle" ? [path] : pick(pickedVertices(), path, originalEvent, keyOf, pathsOf(geometry)),
        );
      })
      .on("contextmenu", ({ originalEvent }) => {
        originalEvent.preventDefault();
        if (look !== "middle") remove({ features: [index], vertices: [path] });
      })
      .on("dragstart", () => {
        held = true;
        container.classList.add("reshaping");
        marker.getElement()?.classList.add("held");
        drag = startDrag(chart, index, spot);
      })
      .on("drag", (event) => {
        if (drag) marker.setLatLng(drag.move(marker.getLatLng(), (event as L.LeafletMouseEvent).originalEvent));
      })
      .on("dragend", () => {
        drag?.end();
        release();
      });
  }

  function draw() {
    if (held) return;
    group.clearLayers();
    const editor = useEditor.getState();
    const [index, geometry] = [onlyIndex(editor), onlyFeature(editor)?.geometry];
    if (index === undefined || !geometry) return;
    for (const spot of spots(chart, geometry, pickedVertices())) group.addLayer(liveHandle(index, geometry, spot));
  }

  const unsubscribe = useEditor.subscribe(({ selection, history }, before) => {
    if (selection !== before.selection || history !== before.history) draw();
  });
  const unlisten = chart.listen({
    moveend: draw,
    // This listens before any tool does, so a click that finishes a shape leaves it selected.
    click: () => {
      if (!useSketch.getState().tool && !held) selectFeatures([]);
    },
    mousedown: ({ latlng, originalEvent }) => {
      if (!originalEvent.shiftKey || useSketch.getState().tool) return;
      held = true;
      dragBox(chart, latlng, release);
    },
  });
  draw();
  return () => {
    unsubscribe();
    unlisten();
    group.remove();
  };
}
