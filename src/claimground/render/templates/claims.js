// A mark in the text opens its claim. Without scripts, it is a link to the same place.
function choose(card) {
  for (const each of document.querySelectorAll(".chosen")) {
    each.classList.remove("chosen");
    if (each.matches("details")) each.open = false;
  }
  if (!card) return;
  for (const each of [card, ...marksOf(card)]) each.classList.add("chosen");
  card.open = true;
  card.scrollIntoView({ block: "nearest" });
  card.querySelector("summary").focus({ preventScroll: true });
}

function marksOf(card) {
  return document.querySelectorAll(`.mark[href="#${card.id}-evidence"]`);
}

function backToText() {
  const card = document.querySelector(".claim.chosen");
  if (!card) return;
  choose(null);
  [...marksOf(card)].at(-1)?.focus();
}

document.addEventListener("click", (event) => {
  const mark = event.target.closest(".mark");
  if (mark) {
    event.preventDefault();
    choose(document.querySelector(mark.hash).parentElement);
  } else if (event.target.closest(".claim.chosen > summary")) {
    event.preventDefault();
    backToText();
  } else if (!event.target.closest(".claim.chosen")) {
    choose(null);
  }
});

document.addEventListener("keydown", (event) => event.key === "Escape" && backToText());

addEventListener("beforeprint", () => {
  for (const each of document.querySelectorAll("details")) each.open = true;
});
