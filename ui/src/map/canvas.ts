import L from "leaflet";
import { useLook } from "../state/look";

/** A layer that paints the whole view on one canvas, afresh when the view or the theme has changed. While the map is dragged, the picture goes along. */
export abstract class CanvasLayer extends L.Layer {
  protected readonly canvas = Object.assign(document.createElement("canvas"), { className: "painted" });
  private frame = 0;
  private unsubscribe?: () => void;

  /** Paints in the container's pixels. */
  protected abstract paint(context: CanvasRenderingContext2D, map: L.Map): void;

  override onAdd(map: L.Map) {
    this.getPane()?.append(this.canvas);
    map.on("moveend resize", this.repaint);
    this.unsubscribe = useLook.subscribe(this.repaint);
    this.repaint();
    return this;
  }

  override onRemove(map: L.Map) {
    cancelAnimationFrame(this.frame);
    map.off("moveend resize", this.repaint);
    this.unsubscribe?.();
    this.canvas.remove();
    return this;
  }

  /** Paints before the next frame, once however often it is asked. */
  readonly repaint = () => {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      const { canvas, _map: map } = this;
      if (!canvas.isConnected) return;
      const size = map.getSize();
      const { x: width, y: height } = size.multiplyBy(devicePixelRatio).round();
      if (canvas.width !== width || canvas.height !== height) {
        Object.assign(canvas, { width, height });
        Object.assign(canvas.style, { width: `${size.x}px`, height: `${size.y}px` });
      }
      L.DomUtil.setPosition(canvas, map.containerPointToLayerPoint([0, 0]));
      const context = canvas.getContext("2d");
      if (!context) return;
      context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
      context.clearRect(0, 0, size.x, size.y);
      this.paint(context, map);
    });
  };
}
