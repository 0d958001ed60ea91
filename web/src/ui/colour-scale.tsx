import { COLOUR_MAPS, colourOf, css, type Scale } from '../data/colours';
import { formatNumber } from '../data/format';

/** `name` says whose it is, where there are several. */
export function ColourScale({ scale, name }: { scale: Scale; name?: string }) {
  const stops = COLOUR_MAPS[scale.map].filter((_, level) => level % 17 === 0).map(css);
  const [low, high] = scale.extent.map((end) => formatNumber(end, 3));
  return (
    <div class="legend colour-scale">
      {name && <b>{name}</b>}
      {scale.inColour ? (
        <span>
          channels from {low} to {high}
        </span>
      ) : scale.extent[0] === scale.extent[1] ? (
        <span>
          <i style={{ background: css(colourOf(scale.extent[0], scale)) }} />
          {low}
        </span>
      ) : (
        <span>
          {scale.open?.[0] && '≤ '}
          {low}
          <i class="ramp" style={{ background: `linear-gradient(to right, ${stops.join()})` }} />
          {scale.open?.[1] && '≥ '}
          {high}
        </span>
      )}
      {scale.nonFinite?.map((value) => (
        <span key={String(value)}>
          <i style={{ background: css(colourOf(value, scale)) }} />
          {formatNumber(value)}
        </span>
      ))}
    </div>
  );
}

export function ColourScales({ scales }: { scales: Readonly<Record<string, Scale>> }) {
  return (
    <div class="scales">
      {Object.entries(scales).map(([name, scale]) => (
        <ColourScale key={name} name={name} scale={scale} />
      ))}
    </div>
  );
}
