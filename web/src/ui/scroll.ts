/** Scrolls a bar that is too long for a narrow screen, so that `item` is in its middle. The page itself stays. */
export function centreInBar(item: Element | null): void {
  const box = item?.getBoundingClientRect();
  if (box) item?.parentElement?.scrollBy({ left: box.left + (box.width - innerWidth) / 2 });
}
