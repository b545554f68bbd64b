import type { ComponentChildren, JSX } from 'preact';

const GAP = 14;

/** Beside the pointer, on the side that has more room. */
export function Tooltip(props: { at: MouseEvent; children: ComponentChildren }): JSX.Element {
  const { clientX: x, clientY: y } = props.at;
  const style = {
    [x < innerWidth * 0.6 ? 'left' : 'right']:
      `${(x < innerWidth * 0.6 ? x : innerWidth - x) + GAP}px`,
    [y < innerHeight * 0.7 ? 'top' : 'bottom']:
      `${(y < innerHeight * 0.7 ? y : innerHeight - y) + GAP}px`,
  };
  return (
    <div class="tooltip" role="tooltip" style={style}>
      {props.children}
    </div>
  );
}
