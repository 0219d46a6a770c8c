package io.waypost.dispatcher.hubs;

import org.osgi.annotation.versioning.ProviderType;

/** Makes shipments, any of which can take frames for any of its channels. Any thread may call it. */
@ProviderType
public interface Shipper {

    Shipment newShipment();
}
