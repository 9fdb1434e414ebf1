// A slider that sets `step`. The kernel answers with the picture and the words for that step.

function render({ model, el }) {
  el.innerHTML = `
    <div class="cpmodels cpmodels-replay">
      <div class="bar">
        <button class="back" aria-label="Previous step">&lsaquo;</button>
        <input type="range" min="0" aria-label="Step">
        <button class="forward" aria-label="Next step">&rsaquo;</button>
        <output></output>
      </div>
      <p class="sentence" role="status"></p>
      <div class="beside">
        <img alt="The grid at this step">
        <ul class="reasons"></ul>
      </div>
    </div>`;
  const part = (selector) => el.querySelector(selector);

  function go(step) {
    try {
      model.send({}); // unlike save_changes, this throws if the kernel crashed or was shut down
    } catch {
      return disconnect();
    }
    model.set("step", step);
    model.save_changes();
  }

  function showStep() {
    const [step, last] = [model.get("step"), model.get("_last")];
    Object.assign(part("input"), { max: last, value: step });
    part("output").textContent = `Step ${step} of ${last}`;
    part(".back").disabled = step === 0;
    part(".forward").disabled = step === last;
  }

  function showFrame() {
    const { svg, sentence, reasons } = model.get("_frame");
    const item = (textContent) => Object.assign(document.createElement("li"), { textContent });
    part("img").src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    part(".sentence").textContent = sentence;
    part(".reasons").replaceChildren(...reasons.map(item));
  }

  function disconnect() {
    for (const control of el.querySelectorAll("input, button")) control.disabled = true;
    part(".sentence").textContent = "Disconnected from the kernel. Run the cell again.";
  }

  // The slider's own keys must not move between cells. All others are the notebook's.
  part("input").onkeydown = (event) => {
    if (/^(Arrow|Page|Home|End)/.test(event.key)) event.stopPropagation();
  };
  part("input").oninput = (event) => go(event.target.valueAsNumber);
  part(".back").onclick = () => go(model.get("step") - 1);
  part(".forward").onclick = () => go(model.get("step") + 1);
  model.on("change:step", showStep);
  model.on("change:_frame", showFrame);
  model.on("comm_live_update", disconnect);
  showStep();
  showFrame();
}

export default { render };
