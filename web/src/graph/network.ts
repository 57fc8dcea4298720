// Loaded on demand, with Cytoscape.js.

import cytoscape from 'cytoscape';
import { predicates } from '../i18n/terms';
import { themeColour } from '../state/preferences';
import { type Drawn, edgeId, entityName, LOOSE_PREDICATE } from './entities';
import { causesAtLevel } from './words';

const PADDING = 14;
const MOST_IN_RING = 14;
/** In square pixels: what a dot and its label need to stand clear of others. */
const AREA_PER_NODE = 8000;
/** A few nodes would otherwise be blown up to fill the view. */
const MOST_FITTED_ZOOM = 1.05;

export interface Taps {
  onEntity: (id: string) => void;
  onEdge: (id: string) => void;
}

function styles(container: HTMLElement): cytoscape.StylesheetJson {
  const text = {
    'font-family': getComputedStyle(container).fontFamily.replaceAll('"', ''),
    'text-background-color': themeColour('surface'),
    'text-background-opacity': 0.85,
    'text-background-padding': '2px',
    'text-background-shape': 'roundrectangle',
  } as const;
  const stated = themeColour('control-border');
  return [
    {
      selector: 'node',
      style: {
        ...text,
        label: 'data(label)',
        color: themeColour('ink'),
        'background-color': 'data(colour)',
        width: 'data(size)',
        height: 'data(size)',
        'font-size': 14,
        'text-valign': 'bottom',
        'text-margin-y': 5,
        'text-wrap': 'wrap',
        'text-max-width': '96px',
      },
    },
    {
      selector: 'node[?isSelected]',
      style: {
        'font-weight': 'bold',
        'font-size': 17,
        'border-width': 4,
        'border-color': themeColour('ink'),
      },
    },
    {
      selector: 'edge',
      style: {
        ...text,
        label: 'data(label)',
        color: themeColour('muted'),
        'font-size': 12,
        'min-zoomed-font-size': 10,
        'text-rotation': 'autorotate',
        width: 1.8,
        'curve-style': 'bezier',
        'line-color': stated,
        'target-arrow-color': stated,
        'target-arrow-shape': 'triangle',
      },
    },
    { selector: 'edge[!isNear]', style: { opacity: 0.4 } },
    {
      selector: 'edge[?isLoose]',
      style: {
        width: 1.2,
        'line-style': 'dashed',
        'line-opacity': 0.6,
        'target-arrow-shape': 'none',
      },
    },
  ];
}

export class Network {
  private readonly core: cytoscape.Core;
  private layoutKey = '';

  constructor(
    private readonly container: HTMLElement,
    taps: () => Taps,
  ) {
    this.core = cytoscape({
      container,
      minZoom: 0.25,
      maxZoom: 2.5,
      autounselectify: true,
      boxSelectionEnabled: false,
    });
    this.core.on('tap', 'node, edge', ({ target }: cytoscape.EventObjectNode) => {
      taps()[target.isNode() ? 'onEntity' : 'onEdge'](target.data('key') as string);
    });
  }

  show({ entities, edges }: Drawn, selected: string): void {
    const { core } = this;
    // Entities are named by documents, so their ids stay out of Cytoscape's own id space.
    const nodeIds = new Map(entities.map(({ id }, index) => [id, `n${index}`]));
    const positions = new Map(
      core.nodes().map((node) => [node.data('key') as string, { ...node.position() }]),
    );
    const origin = positions.get(selected) ?? { x: 0, y: 0 };
    const nodes = entities.map((entity, index) => {
      const angle = (2 * Math.PI * index) / Math.max(1, entities.length - 1);
      const radius = entity.id === selected ? 0 : 150;
      return {
        data: {
          id: nodeIds.get(entity.id),
          key: entity.id,
          label: entityName(entity),
          colour: themeColour(`type-${entity.type}`) || themeColour('muted'),
          size: Math.min(46, 20 + 4 * Math.log2(1 + entity.mentions)),
          isSelected: entity.id === selected,
        },
        position: positions.get(entity.id) ?? {
          x: origin.x + radius * Math.cos(angle),
          y: origin.y + radius * Math.sin(angle),
        },
      };
    });
    const links = edges.map((edge) => {
      const isLoose = edge.predicate === LOOSE_PREDICATE;
      const isNear = edge.subject === selected || edge.object === selected;
      const name = edge.level ? causesAtLevel.name(edge.level) : predicates.name(edge.predicate);
      const label = isNear && !isLoose ? name : '';
      return {
        data: {
          key: edgeId(edge),
          source: nodeIds.get(edge.subject),
          target: nodeIds.get(edge.object),
          label,
          isLoose,
          isNear,
        },
      };
    });
    core.elements().remove();
    core.style(styles(this.container));
    core.add([...nodes, ...links]);

    // A refresh that brings nothing new leaves the user's panning and dragging alone.
    const layoutKey = JSON.stringify([selected, [...nodeIds.keys()].sort()]);
    if (layoutKey !== this.layoutKey) this.arrange();
    this.layoutKey = layoutKey;
  }

  private arrange(): void {
    const nodes = this.core.nodes();
    const hub = nodes.filter('[?isSelected]');
    if (nodes.length <= MOST_IN_RING + 1 && hub.closedNeighborhood().same(this.core.elements())) {
      const step = (2 * Math.PI) / (nodes.length - 1);
      hub.positions(() => ({ x: 0, y: 0 }));
      nodes.not(hub).positions((_, at) => ({ x: Math.cos(at * step), y: Math.sin(at * step) }));
    } else {
      this.core
        .layout({
          name: 'cose',
          animate: false,
          fit: false,
          randomize: false,
          nodeDimensionsIncludeLabels: true,
          idealEdgeLength: () => 110,
          nodeRepulsion: () => 200_000,
          edgeElasticity: () => 120,
          numIter: 600,
        })
        .run();
    }
    this.spread();
    this.fit();
  }

  /** Stretches the layout to the view's own shape, so that labels need not be shrunk to fit. */
  private spread(): void {
    const nodes = this.core.resize().nodes();
    const [width, height] = [this.core.width() - 100, this.core.height() - 100];
    const growth = Math.max(1, Math.sqrt((nodes.length * AREA_PER_NODE) / (width * height)));
    const extent = (axis: 'x' | 'y'): number => {
      const places = nodes.map((node) => node.position(axis));
      return Math.max(1, Math.max(...places) - Math.min(...places));
    };
    const [x, y] = [(width * growth) / extent('x'), (height * growth) / extent('y')];
    nodes.positions((node) => ({ x: node.position('x') * x, y: node.position('y') * y }));
  }

  fit(): void {
    this.core.resize().fit(undefined, PADDING);
    this.core.zoom(Math.min(this.core.zoom(), MOST_FITTED_ZOOM)).center();
  }

  zoom(factor: number): void {
    const renderedPosition = { x: this.core.width() / 2, y: this.core.height() / 2 };
    this.core.zoom({ level: this.core.zoom() * factor, renderedPosition });
  }

  destroy(): void {
    this.core.destroy();
  }
}
