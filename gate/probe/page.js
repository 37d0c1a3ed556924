// Answers one query about the page. A result with no `unmet` means that the query holds.
async function (query, step) {
  const squeeze = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  const quote = (text) => JSON.stringify(text.length > 120 ? text.slice(0, 119).replace(/[!-~]+$/, "") + "…" : text);
  const frame = () => new Promise((done) => { requestAnimationFrame(done); setTimeout(done, 100); });
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  const within = (outer, node) => !!node && (node === outer || within(outer, parentOf(node)));
  const boxOf = (element) => element.getBoundingClientRect();

  // all looks into open shadow roots too, but not into a dev server's own widgets.
  function all(selector, root = document) {
    const hosts = [...root.querySelectorAll("*")].filter((e) => e.shadowRoot && !e.matches("nextjs-portal, vite-error-overlay"));
    return [...root.querySelectorAll(selector), ...hosts.flatMap((host) => all(selector, host.shadowRoot))];
  }

  function name(element) {
    const type = element.matches("button, input") ? `[type=${element.type}]` : "";
    return element.localName + (element.id ? "#" + element.id : element.classList[0] ? "." + element.classList[0] : "") + type;
  }

  function span(element) {
    const box = boxOf(element), x = box.x + scrollX, y = box.y + scrollY;
    return `x ${Math.round(x)}..${Math.round(x + box.width)}, y ${Math.round(y)}..${Math.round(y + box.height)}`;
  }

  // clipped is true of an element in a collapsed box, or pushed off the top or left of the page.
  function clipped(element) {
    let scrolls = false;
    for (let outer = parentOf(element); outer && outer !== document.body; outer = parentOf(outer)) {
      const style = getComputedStyle(outer), box = boxOf(outer);
      if (style.overflow === "visible" || style.display === "contents") continue;
      if ((!box.width || !box.height) && getComputedStyle(element).position !== "fixed") return true;
      scrolls = true;
    }
    const box = boxOf(element);
    return !scrolls && document.dir !== "rtl" && (box.right + scrollX <= 0 || box.bottom + scrollY <= 0);
  }

  // A transparent element cannot be seen, but styled checkboxes and hover buttons take clicks that way.
  function visible(element, transparentToo = false) {
    if (element.matches("option")) return !!element.closest("select") && visible(element.closest("select"));
    const box = boxOf(element), contents = getComputedStyle(element).display === "contents";
    if (!contents && !element.checkVisibility({ checkVisibilityCSS: true, checkOpacity: !transparentToo })) return false;
    if (box.width && box.height) return !clipped(element);
    return [...element.children].some((child) => visible(child, transparentToo));
  }

  function textOf(element) {
    if (element.matches("select")) return squeeze(element.selectedOptions[0]?.label);
    if (element.matches("input, textarea")) return squeeze(element.value);
    return squeeze(element.innerText || element.shadowRoot?.textContent || (element instanceof SVGElement ? element.textContent : ""));
  }

  // The case that a style sheet gives the text does not count.
  function shows(element) {
    const want = squeeze(step.text), seen = textOf(element);
    return seen.includes(want) || (seen.toLowerCase().includes(want.toLowerCase()) && squeeze(element.textContent).includes(want));
  }

  // pick gives the elements that a step means, or says how near the page comes.
  function pick(selector, seen, matches = () => true) {
    const present = all(selector), shown = present.filter((e) => seen(e)), found = shown.filter(matches);
    if (!present.length) return { unmet: `nothing matches ${selector}${nearest(selector)}` };
    if (!shown.length) return { unmet: `${selector} is there but not visible` };
    if (!found.length) return { unmet: `${selector} shows ${shown.slice(0, 3).map((e) => quote(textOf(e))).join(", ")}` };
    return { found };
  }

  // nearest tells what stands where a selector's last condition fails, or else what the page says.
  function nearest(selector) {
    const [, base, attribute] = selector.match(/^([^,]*[\w\]])\[([\w-]+)[^\]]*\]$/) ?? [];
    const element = base && all(base)[0];
    if (element) return element.hasAttribute(attribute) ? `; ${base} has ${attribute}=${quote(element.getAttribute(attribute))}` : `; ${base} has no ${attribute}`;
    const text = squeeze(document.body?.innerText);
    return text ? `; ${location.pathname} shows ${quote(text)}` : "";
  }

  function contained(found) {
    const { found: outers, unmet } = pick(step.inside, visible);
    if (unmet) return { unmet };
    const holds = (a, b) => b.left >= a.left - 1 && b.top >= a.top - 1 && b.right <= a.right + 1 && b.bottom <= a.bottom + 1;
    const stray = found.find((e) => !outers.some((outer) => holds(boxOf(outer), boxOf(e))));
    if (!stray) return {};
    const outer = outers.find((e) => within(e, stray)) ?? outers[0];
    outer.scrollIntoView({ block: "nearest", behavior: "instant" });
    return { unmet: `${step.expect} (${span(stray)}) is outside ${step.inside} (${span(outer)})`, settled: true };
  }

  // reach finds the point at which a user could hit the element.
  async function reach(element) {
    if (element.matches(":disabled")) return { unmet: `${name(element)} is disabled` };
    let cover;
    for (const block of ["nearest", "center"]) {
      element.scrollIntoView({ block, inline: block, behavior: "instant" });
      const before = JSON.stringify(boxOf(element));
      await frame();
      await frame();
      const endless = element.getAnimations().some((a) => a.effect.getTiming().iterations === Infinity);
      if (JSON.stringify(boxOf(element)) !== before && !endless) return { unmet: `${name(element)} keeps moving` };
      const box = [...element.getClientRects()].find((r) => r.width && r.height) ?? boxOf(element);
      const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2, y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
      cover = element.getRootNode().elementFromPoint(x, y);
      if ([element, ...(element.labels ?? [])].some((e) => within(e, cover))) return { x, y, target: name(element) };
    }
    return { unmet: cover ? `${name(element)} is covered by ${name(cover)}` : `${name(element)} is off the screen (${span(element)})` };
  }

  // choose sets a control that is not typed into, through the setter that React does not watch.
  function choose(element) {
    let value = step.with ?? "";
    if (element.matches("select")) {
      const option = [...element.options].find((o) => !o.disabled && (o.value === value || squeeze(o.label) === value));
      if (!option) return { unmet: `${name(element)} has no option ${quote(value)}` };
      value = option.value;
    }
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(element), "value").set.call(element, value);
    for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    return { done: true };
  }

  const queries = {
    address: () => ({ target: location.protocol.startsWith("http") ? location.href : "" }),
    focus: () => ({ target: name(document.activeElement ?? document.documentElement) }),

    selectors() {
      for (const selector of [step.fill, step.click, step.expect, step.inside].filter(Boolean)) {
        try {
          document.querySelector(selector);
        } catch {
          return { unsound: `${selector} is not a CSS selector; to match by text, add text = "…" to the step` };
        }
      }
      return {};
    },

    async idle() {
      await frame();
      await new Promise((done) => requestIdleCallback(done, { timeout: 500 }));
      return document.readyState === "loading" ? { unmet: "the page is still loading" } : {};
    },

    expect() {
      if (step.is === "absent" || step.is === "hidden") {
        const left = all(step.expect).find((e) => (step.is === "absent" || visible(e)) && shows(e));
        return left ? { unmet: `${name(left)} is still ${step.is === "absent" ? "there" : "visible"}` } : {};
      }
      // Some elements are never drawn, and some selectors ask for one that is not.
      const unseen = !step.is && /\[hidden\]|[.=]["']?hidden\b|aria-hidden=["']?true|:empty/.test(step.expect.replace(/:not\([^)]*\)/g, ""));
      const { found, unmet } = pick(step.expect, (e) => step.is === "present" || unseen || e.matches("head *") || visible(e), shows);
      if (unmet) return { unmet };
      if (step.inside) return contained(found);
      found[0].scrollIntoView({ block: "nearest", behavior: "instant" });
      return {};
    },

    click() {
      const { found, unmet } = pick(step.click, (e) => visible(e, true), shows);
      if (unmet) return { unmet };
      return reach(found.find((e) => step.text && textOf(e) === squeeze(step.text)) ?? found[0]);
    },

    async fill() {
      const { found, unmet } = pick(step.fill, (e) => visible(e, true));
      if (unmet) return { unmet };
      const field = found[0].control ?? found[0];
      if (!field.matches("select, input:is([type=range], [type=color]), :read-write")) return { unmet: `${name(field)} takes no text` };
      const reached = await reach(field);
      if (reached.unmet) return reached;
      field.focus();
      if (/^(select|date|time|month|week|range|color)/.test(field.type ?? "")) return choose(field);
      if (field.select) field.select();
      else getSelection().selectAllChildren(field);
      return {};
    },

    blank() {
      const says = (e) => [...(e.shadowRoot ?? e).childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
      const draws = (e) => e.matches("img, svg, canvas, video, iframe, embed, object, input, button, select, textarea, progress") ||
        (e !== document.body && getComputedStyle(e).backgroundImage.includes("url("));
      const filled = document.documentElement instanceof SVGElement || all(document.body ? "body, body *, :host *" : "*").some((e) => (says(e) || draws(e)) && visible(e));
      return filled ? {} : { unmet: "the page is blank" };
    },

    overflow() {
      const root = document.documentElement, width = root.clientWidth, total = document.scrollingElement?.scrollWidth ?? 0;
      const rule = [root, document.body ?? root].map((e) => getComputedStyle(e).overflowX).find((value) => value !== "visible");
      if (total <= width + 1 || rule === "hidden" || rule === "clip") return {};
      const edge = (e) => boxOf(e).right + scrollX, inside = all("body *");
      const culprit = inside.find((e) => Math.abs(edge(e) - total) <= 1) ?? inside.findLast((e) => boxOf(e).left + scrollX + e.scrollWidth >= total - 1);
      return { unmet: `the page overflows sideways: it is ${total}px wide in a ${width}px viewport${culprit ? `, because of ${name(culprit)}` : ""}`, settled: true };
    },

    overlay() {
      const vite = document.querySelector("vite-error-overlay")?.shadowRoot;
      const next = [...document.querySelectorAll("nextjs-portal")].map((e) => e.shadowRoot?.querySelector("[data-nextjs-dialog]")).find(Boolean);
      const webpack = document.querySelector("#webpack-dev-server-client-overlay")?.contentDocument?.body;
      const parts = vite ? [vite.querySelector(".message"), vite.querySelector(".file")] : [next ?? webpack];
      const text = squeeze(parts.map((e) => e?.innerText ?? "").join(" ")).split(/ Open in Editor| (?:> )?\d+ \| | Call Stack/)[0];
      return text ? { unmet: `the dev server shows an error: ${text}`, settled: true } : {};
    },
  };

  return queries[query]();
}
