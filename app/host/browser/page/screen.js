/** The canvas. One of its pixels is one of the display's, unless the frame is too large to fit. */
export class Screen {
  /** The tab's size, in the display's pixels. */
  room = { width: innerWidth * devicePixelRatio, height: innerHeight * devicePixelRatio };
  #canvas;
  #context;

  constructor(canvas, onResize) {
    this.#canvas = canvas;
    this.#context = canvas.getContext("2d", { alpha: false });
    const observer = new ResizeObserver(([entry]) => {
      this.room = pixelsIn(entry);
      this.#fit();
      onResize();
    });
    // This box also changes with the pixel ratio. Safari does not have it.
    const isExact = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    observer.observe(document.body, isExact ? { box: "device-pixel-content-box" } : {});
  }

  /** `words` are the frame's size, then "x,y,width,height,bytes" for each image file in `files`. */
  async draw(files, [width, height, ...patches]) {
    const areas = patches.map((patch) => patch.split(",").map(Number));
    let end = 0;
    const images = await Promise.all(
      areas.map(([, , , , bytes]) => {
        const file = new Blob([files.subarray(end, (end += bytes))]);
        return createImageBitmap(file, { colorSpaceConversion: "none" });
      }),
    );
    if (this.#canvas.width !== Number(width) || this.#canvas.height !== Number(height)) {
      Object.assign(this.#canvas, { width, height });
      this.#fit();
    }
    images.forEach((image, i) => {
      this.#context.drawImage(image, ...areas[i].slice(0, 4));
      image.close();
    });
  }

  #fit() {
    const { width, height, style } = this.#canvas;
    const shrink = Math.min(1, this.room.width / width, this.room.height / height);
    style.width = `${(width * shrink) / devicePixelRatio}px`;
    style.height = `${(height * shrink) / devicePixelRatio}px`;
    style.imageRendering = shrink === 1 ? "pixelated" : "auto";
  }
}

function pixelsIn({ devicePixelContentBoxSize, contentRect }) {
  const exact = devicePixelContentBoxSize?.[0];
  return {
    width: exact?.inlineSize ?? Math.round(contentRect.width * devicePixelRatio),
    height: exact?.blockSize ?? Math.round(contentRect.height * devicePixelRatio),
  };
}
