import { LitElement } from "lit";

/** An element inside a lab. It has no shadow root of its own, so it shares the lab's styles. */
export class Part extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }
}
