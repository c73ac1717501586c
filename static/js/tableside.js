// After a tap, the result is at the top of the page: bring it into view.

document.addEventListener("play:updated", ({ detail }) => {
  const table = document.getElementById("table");
  if (detail.commanded && table.getBoundingClientRect().top !== 0) table.scrollIntoView();
});
