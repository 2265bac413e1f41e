import L from "leaflet";

// Leaflet reads a string as HTML. Everything written on the map goes through here, as a text node.

export function element(className: string, ...content: (string | Node)[]): HTMLElement {
  const span = document.createElement("span");
  span.className = className;
  span.append(...content);
  return span;
}

/** An icon of no size, whose content is placed by its style sheet. */
export const icon = (content: HTMLElement) => L.divIcon({ html: content, className: "anchor", iconSize: [0, 0] });

export function label(at: L.LatLngExpression, className: string, text: string, pane = "labels"): L.Marker {
  return L.marker(at, { icon: icon(element(className, text)), interactive: false, keyboard: false, pane });
}

export function nameOnHover(layer: L.Layer, name: string) {
  // eslint-disable-next-line no-restricted-syntax -- given an element, not a string
  if (name) layer.bindTooltip(element("", name), { sticky: true, direction: "top", offset: [0, -8] });
}
