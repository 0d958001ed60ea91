/** What floats over the page. */
const COVERS = '.top-bar, .options, .notice, .refusal, .gradients > .explanation';
const GAP = 8;

/** Scrolls the page until nothing lies over the control that has the focus. */
export function uncoverFocus(): void {
  const focused = document.activeElement;
  // A button that was pressed is in view, and must not move before the press ends.
  if (!focused?.matches(':focus-visible:not(main)') || focused.closest('dialog, .options, .notice, .top-bar')) return;
  const topOf = (cover: Element): number => cover.getBoundingClientRect().top;
  // From the bottom up, because a notice stands on the drawer.
  for (const cover of [...document.querySelectorAll(COVERS)].sort((one, other) => topOf(other) - topOf(one))) {
    const [box, over] = [focused.getBoundingClientRect(), cover.getBoundingClientRect()];
    const covered = box.top < over.bottom && box.bottom > over.top && box.left < over.right && box.right > over.left;
    const floats = cover.matches('.notice') || ['fixed', 'sticky'].includes(getComputedStyle(cover).position);
    if (!covered || !floats) continue;
    const atTop = over.top + over.bottom < innerHeight / 2;
    scrollBy({ top: atTop ? box.top - over.bottom - GAP : box.bottom - over.top + GAP, behavior: 'instant' });
  }
}
