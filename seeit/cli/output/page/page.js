// Paper cannot be unfolded, so everything is unfolded for a print.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach(details => details.removeAttribute("open")), { once: true });
});
